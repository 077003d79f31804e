import { create } from 'zustand'
import { showWorkflowList } from '../shell/navigation.ts'

export type StudioKind = 'workflows' | 'servers' | 'secrets'

export const useStudioKind = create<{ kind: StudioKind }>(() => ({ kind: 'workflows' }))

export function showInStudio(kind: StudioKind): void {
  showWorkflowList()
  useStudioKind.setState({ kind })
}
