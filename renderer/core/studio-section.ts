import { create } from 'zustand'
import type { AgentFileKind } from '#shared/agents/files.ts'
import { type OpenFile, type Selection, useEditor } from './editor-store.ts'
import { showWorkflowList } from './navigation.ts'

export type StudioKind = 'workflows' | AgentFileKind | 'triggers' | 'servers' | 'secrets'

/** The workflow that was left to make something for it. */
export interface Left {
  file: OpenFile
  selection: Selection
}

export const useStudioKind = create<{ kind: StudioKind; left?: Left }>(() => ({ kind: 'workflows' }))

export function showInStudio(kind: StudioKind): void {
  const { file, selection } = useEditor.getState()
  const left = file ? { file, selection } : useStudioKind.getState().left
  showWorkflowList()
  // Among the workflows it can be opened anyway, and also renamed or deleted.
  useStudioKind.setState({ kind, left: kind === 'workflows' ? undefined : left })
}
