import { create } from 'zustand'
import type { AgentFileKind } from '#shared/agents/files.ts'
import { type OpenFile, type Selection, useEditor } from './editor-store.ts'
import { showWorkflowList } from './navigation.ts'

export type StudioSection = 'workflows' | AgentFileKind | 'triggers' | 'connections' | 'servers' | 'secrets'

/** The workflow that was left to make something for it. */
export interface PreviousWorkflow {
  file: OpenFile
  selection: Selection
}

export const useStudioSection = create<{ section: StudioSection; previous?: PreviousWorkflow }>(() => ({
  section: 'workflows',
}))

export function showInStudio(section: StudioSection): void {
  const { file, selection } = useEditor.getState()
  const previous = file ? { file, selection } : useStudioSection.getState().previous
  showWorkflowList()
  // Among the workflows it can be opened anyway, and also renamed or deleted.
  useStudioSection.setState({ section, previous: section === 'workflows' ? undefined : previous })
}
