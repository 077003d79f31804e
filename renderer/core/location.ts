import { create } from 'zustand'
import type { Workspaces } from '#shared/api.ts'

export type View = 'studio' | 'chat' | 'tasks' | 'runs' | 'settings'

interface AppLocation {
  workspaces?: Workspaces
  view: View
  /** A workflow that is being opened or, with `fault`, could not be. */
  unopened?: { name: string; fault?: string }
}

/** Where in the app the person is. */
export const useLocation = create<AppLocation>(() => ({ view: 'studio' }))

export function currentWorkspace(): string {
  return useLocation.getState().workspaces?.current ?? ''
}

export function useWorkspace(): string {
  return useLocation(({ workspaces }) => workspaces?.current ?? '')
}

export function folderName(folder: string): string {
  return folder.split(/[/\\]/).findLast(Boolean) ?? folder
}
