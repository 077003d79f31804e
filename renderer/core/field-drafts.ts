import { create } from 'zustand'
import { modelOf } from '#shared/flow/canvas/model.ts'
import { renameInExpression } from '#shared/flow/edit/rename.ts'
import type { KeyPath } from '#shared/value.ts'
import type { FieldDraft } from '../ui/typing.tsx'
import { call } from './api.ts'
import { type EditorState, useEditor } from './editor-store.ts'

/** What is typed in the open workflow's fields and is not in its text, or not letter for letter. */
export const useFieldDrafts = create<{ typed: Record<string, string> }>(() => ({ typed: {} }))

/** A field goes by the key of its step or link, which holds when other entries come and go. */
function nameOf({ document }: EditorState, path: KeyPath): string {
  const [list, place, ...rest] = path
  const model = document && modelOf(document.data)
  const parts = list === 'nodes' ? model?.steps : list === 'edges' ? model?.links : undefined
  const owner = parts?.find(({ index }) => index === place)
  return owner ? `${owner.key}/${rest.join('/')}/` : `/${path.join('/')}/`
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

export function useFieldDraft(path: KeyPath): FieldDraft
export function useFieldDraft(path: KeyPath | undefined): FieldDraft | undefined
export function useFieldDraft(path: KeyPath | undefined): FieldDraft | undefined {
  const field = useEditor((editor) => (path ? nameOf(editor, path) : ''))
  const text = useFieldDrafts(({ typed }) => typed[field])
  return path && { text, keep: (next) => keep(field, next) }
}

export function hasFieldDraft(path: KeyPath): boolean {
  const field = nameOf(useEditor.getState(), path)
  return Object.keys(useFieldDrafts.getState().typed).some((name) => name.startsWith(field))
}

/** The fields of a step and its links follow it to a new id, but for the one in which that was typed. */
export function moveFieldDrafts(from: string, to: string): void {
  const others = Object.entries(useFieldDrafts.getState().typed).filter(([name]) => name !== `${from}/id/`)
  function moved(name: string): string {
    if (name.startsWith(`${from}/`)) return to + name.slice(from.length)
    return name.replace(/^([^/]*)→([^ /]*)/, (_, ...ends: string[]) =>
      ends
        .slice(0, 2)
        .map((end) => (end === from ? to : end))
        .join('→'),
    )
  }
  // A link keeps its expression aside while it has another kind of condition.
  const renamed = (name: string, text: string): string =>
    name.endsWith('/left/when/') ? renameInExpression(text, new Map([[from, to]])) : text
  store(Object.fromEntries(others.map(([name, text]) => [moved(name), renamed(name, text)])))
}

/** A new step starts clean, though a deleted one had its id. */
export function clearFieldDrafts(id: string): void {
  for (const name of Object.keys(useFieldDrafts.getState().typed)) if (name.startsWith(`${id}/`)) keep(name, undefined)
}
