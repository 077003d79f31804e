import { isSame } from '#shared/value.ts'
import { call, coalesced, onChangeEvent } from './api.ts'
import { type EditorState, type OpenFile, useEditor } from './editor-store.ts'

// Keeps the open workflow's triggers up to date, for its first cards.

/** A workflow opens even where they cannot be listed. Studio › Workers says why. */
export function readTriggers({ workspace, name }: OpenFile): Promise<EditorState['triggers']> {
  return call('triggers.list', { workspace, workflow: name }).catch(() => [])
}

const reload = coalesced(async () => {
  const { file } = useEditor.getState()
  if (!file) return
  const triggers = await readTriggers(file)
  const editor = useEditor.getState()
  if (editor.file === file && !isSame(triggers as never, editor.triggers as never)) useEditor.setState({ triggers })
})

onChangeEvent(({ topic }) => (topic === 'triggers' || topic === 'workflows') && reload())
