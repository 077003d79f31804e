import { useOpenFileText } from '../agents/file-text.ts'
import { useChat } from '../chat/store.ts'
import { call } from '../core/api.ts'
import { menuEntries } from '../core/commands.ts'
import { useEditor } from '../core/editor-store.ts'
import { usePlace } from '../core/location.ts'
import { useShownRun } from '../core/selected-run.ts'

const PAUSE_MS = 100

/** Gives the system's menu the commands, and greys out those that cannot be run now. */
export function keepMenuCurrent(): Promise<void> {
  let sent = ''
  let isDue = false
  async function send(): Promise<void> {
    const entries = menuEntries()
    isDue = false
    if (JSON.stringify(entries) === sent) return
    sent = JSON.stringify(entries)
    await call('desktop.setMenu', { entries })
  }
  for (const store of [usePlace, useEditor, useShownRun, useChat, useOpenFileText])
    store.subscribe(() => {
      if (!isDue) setTimeout(send, PAUSE_MS)
      isDue = true
    })
  return send()
}
