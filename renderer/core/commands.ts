import type { FieldAction, MenuEntry } from '#shared/api.ts'
import { toastError } from '../ui/toasts.tsx'
import { hasOwnUndo, isInField } from './focused-field.ts'

/**
 * One definition gives a command its menu item, its keys and its line in the palette. List it in `app/command-list.tsx`.
 * @example
 * 'workflow.save': { menu: 'File', label: 'Save', keys: 'Mod+S', when: inEditor, run: save }
 * <IconButton icon={Save} {...commandProps('workflow.save')} />
 */
export interface Command extends Omit<MenuEntry, 'id' | 'isEnabled'> {
  /** The system has its keys and its item in the menu. */
  isNative?: boolean
  /** Its keys work while a field has the focus too. Keys with Mod do unless this is false. */
  inFields?: boolean
  /** A further condition for its keys, which a button or menu item that stands for it need not meet. */
  keysWhen?(): boolean
  when?(): boolean
  run(): unknown
}

/** The one list behind the menus, the keys, the tooltips and the palette. */
const commands = new Map<string, Command>()

export function defineCommands(defined: Record<string, Command>): void {
  for (const [id, command] of Object.entries(defined)) commands.set(id, command)
}

export function menuEntries(): MenuEntry[] {
  return [...commands]
    .filter(([, { isNative }]) => !isNative)
    .map(([id, { menu, label, keys, fieldAction }]) => {
      return { id, menu, label, keys, fieldAction, isEnabled: fieldAction !== undefined || isAvailable(id) }
    })
}

export function shortcuts(): { menu: string; label: string; keys: string }[] {
  return [...commands.values()].flatMap(({ menu, label, keys }) => (keys ? [{ menu, label, keys }] : []))
}

export function isAvailable(id: string): boolean {
  const command = commands.get(id)
  return command !== undefined && (command.when?.() ?? true)
}

export async function runCommand(id: string): Promise<void> {
  try {
    if (isAvailable(id)) await commands.get(id)?.run()
  } catch (error) {
    toastError(error)
  }
}

/** Those that can be run now. */
export function availableCommands(): string[] {
  return [...commands.keys()].filter(isAvailable)
}

export function fieldActionOf(id: string): FieldAction | undefined {
  return commands.get(id)?.fieldAction
}

export const isCovered = (): boolean => document.querySelector('[role=dialog], [role=menu]') !== null

/** A dialog that edits the workflow has the workflow's undo, and no other command. */
export function isShutOut(id: string): boolean {
  const top = [...document.querySelectorAll('[role=dialog], [role=menu]')].at(-1)
  if (!top) return false
  const action = fieldActionOf(id)
  return !((action === 'undo' || action === 'redo') && top.querySelector('[data-shares-undo]'))
}

const IS_MAC = navigator.userAgent.includes('Mac')

export function formatKeys(keys: string): string {
  return IS_MAC ? keys.replace('Mod+', '⌘').replace('Shift+', '⇧') : keys.replace('Mod', 'Ctrl')
}

/** What a button needs to stand for a command. */
export function commandProps(id: string): { label: string; keys: string | undefined; onClick(): void } {
  const { label = id, keys } = commands.get(id) ?? {}
  return {
    label,
    keys: keys && formatKeys(keys),
    onClick: () => runCommand(id),
  }
}

function keysOf({ key, code, ctrlKey, metaKey, shiftKey, altKey }: KeyboardEvent): string {
  // On a keyboard with other letters, the key's place stands for its Latin one.
  const name = /^Key/.test(code) && !/^[\x20-\x7e]$/.test(key) ? code.slice(3) : key === 'Backspace' ? 'Delete' : key
  const isLetterOrNamed = name.length > 1 || /[a-z]/i.test(name)
  const [mod, other] = IS_MAC ? [metaKey, ctrlKey] : [ctrlKey, metaKey]
  const held = [mod && 'Mod', other && 'Other', altKey && 'Alt', shiftKey && isLetterOrNamed && 'Shift']
  return [...held.filter(Boolean), name === '+' ? '=' : name.length === 1 ? name.toUpperCase() : name].join('+')
}

export function handleKey(event: KeyboardEvent): void {
  // Picking one of a field's suggestions sends a `keydown` that is no key.
  if (!(event instanceof KeyboardEvent) || event.isComposing) return
  const pressed = keysOf(event).replace(/^Mod\+Y$/, 'Mod+Shift+Z')
  for (const [id, { keys, isNative, when, keysWhen, fieldAction, inFields = pressed.startsWith('Mod') }] of commands) {
    if (keys !== pressed || isNative || (isInField() && !inFields) || when?.() === false || keysWhen?.() === false)
      continue
    if (isShutOut(id) || (fieldAction && hasOwnUndo())) return
    event.preventDefault()
    event.stopPropagation()
    void runCommand(id)
    return
  }
}
