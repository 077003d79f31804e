import { create } from 'zustand'
import type { AgentFileKind } from '#shared/agents/files.ts'
import { showWorkflowList } from '../shell/navigation.ts'

export type StudioKind = 'workflows' | AgentFileKind | 'workers' | 'servers' | 'secrets'

export const useStudioKind = create<{ kind: StudioKind }>(() => ({ kind: 'workflows' }))

export function showInStudio(kind: StudioKind): void {
  showWorkflowList()
  useStudioKind.setState({ kind })
}
