import { create } from 'zustand'
import type { Workspaces } from '#shared/api.ts'

export type View = 'studio' | 'chat' | 'tasks' | 'runs' | 'settings'

interface Place {
  workspaces?: Workspaces
  view: View
  /** A workflow that is being opened or, with `fault`, could not be. */
  unopened?: { name: string; fault?: string }
}

/** Where in the app the person is. */
export const usePlace = create<Place>(() => ({ view: 'studio' }))

export function currentWorkspace(): string {
  return usePlace.getState().workspaces?.current ?? ''
}

export function useWorkspace(): string {
  return usePlace(({ workspaces }) => workspaces?.current ?? '')
}

export function folderName(folder: string): string {
  return folder.split(/[/\\]/).findLast(Boolean) ?? folder
}
