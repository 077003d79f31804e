import type { FieldAction } from '#shared/api.ts'
import { useChat } from '../chat/store.ts'
import { call } from '../core/api.ts'
import { fieldActionOf, isShutOut, menuEntries, runCommand } from '../core/commands.ts'
import { useEditor } from '../core/editor-store.ts'
import { useOpenFileText } from '../core/file-text.ts'
import { focusIsIn, hasOwnUndo, isInField } from '../core/focused-field.ts'
import { useLocation } from '../core/location.ts'
import { useSelectedRun } from '../core/selected-run.ts'

const PAUSE_MS = 100

/** Gives the system's menu the commands, and greys out those that cannot be run now. */
export function syncMenu(): Promise<void> {
  let sent = ''
  let isDue = false
  async function send(): Promise<void> {
    const entries = menuEntries()
    isDue = false
    if (JSON.stringify(entries) === sent) return
    sent = JSON.stringify(entries)
    await call('desktop.setMenu', { entries })
  }
  for (const store of [useLocation, useEditor, useSelectedRun, useChat, useOpenFileText])
    store.subscribe(() => {
      if (!isDue) setTimeout(send, PAUSE_MS)
      isDue = true
    })
  return send()
}

/** False if the action is the workflow's after all: chip fields, the YAML view and the form's editor share its history. */
async function actOnField(action: FieldAction): Promise<boolean> {
  if (action !== 'selectAll' && focusIsIn('.chip-field, .yaml-view, .form-editor') && !hasOwnUndo()) return false
  if (focusIsIn('.monaco-editor') && !focusIsIn('input, .find-widget')) {
    const { editor } = await import('../editor/code/monaco.ts')
    const focused = editor.getEditors().find((candidate) => candidate.hasTextFocus())
    focused?.trigger('menu', action === 'selectAll' ? 'editor.action.selectAll' : action, null)
  } else document.execCommand(action)
  return true
}

/** macOS sends the Mod keys that the page leaves alone through the menu, so fields and dialogs are respected here too. */
export async function runFromMenu(id: string): Promise<void> {
  const fieldAction = fieldActionOf(id)
  if (fieldAction && isInField() && (await actOnField(fieldAction))) return
  if (!isShutOut(id)) await runCommand(id)
}
