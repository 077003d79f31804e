import { create } from 'zustand'
import { textOf } from '#shared/flow/model.ts'
import { spotAt } from '#shared/flow/settings-of.ts'
import type { KeyPath } from '#shared/value.ts'
import { call } from '../api.ts'
import type { Kept } from '../ui/typing.tsx'
import { type EditorState, useEditor } from './store.ts'

/** What is typed in the open workflow's fields and is not in its text, or not letter for letter. */
export const useFieldDrafts = create<{ typed: Record<string, string> }>(() => ({ typed: {} }))

/** A field goes by its step's id or its link's ends, which hold when other entries come and go. */
function nameOf({ document }: EditorState, path: KeyPath): string {
  const { owner, entry } = spotAt(document?.data ?? {}, path)
  if (owner === 'workflow') return `/${path.join('/')}/`
  const name = owner === 'step' ? textOf(entry.id) : `${textOf(entry.from)}→${textOf(entry.to)}`
  return `${name}/${path.slice(2).join('/')}/`
}

function store(typed: Record<string, string>): void {
  const { file } = useEditor.getState()
  useFieldDrafts.setState({ typed })
  if (file) void call('fields.keep', { ...file, typed })
}

function keep(field: string, text: string | undefined): void {
  const { [field]: before, ...others } = useFieldDrafts.getState().typed
  if (text !== before) store(text === undefined ? others : { ...others, [field]: text })
}

export function useKept(path: KeyPath): Kept
export function useKept(path: KeyPath | undefined): Kept | undefined
export function useKept(path: KeyPath | undefined): Kept | undefined {
  const field = useEditor((editor) => (path ? nameOf(editor, path) : ''))
  const text = useFieldDrafts(({ typed }) => typed[field])
  return path && { text, keep: (next) => keep(field, next) }
}

export function hasKept(path: KeyPath): boolean {
  const field = nameOf(useEditor.getState(), path)
  return Object.keys(useFieldDrafts.getState().typed).some((name) => name.startsWith(field))
}

/** A step's fields follow it to a new id, but for the one in which that was typed. */
export function moveKept(from: string, to: string): void {
  const others = Object.entries(useFieldDrafts.getState().typed).filter(([name]) => name !== `${from}/id/`)
  const moved = (name: string): string => (name.startsWith(`${from}/`) ? to + name.slice(from.length) : name)
  store(Object.fromEntries(others.map(([name, text]) => [moved(name), text])))
}
