import { create } from 'zustand'
import { persist } from 'zustand/middleware'
import type { Workspaces } from '#shared/api.ts'
import { IN_RUN_DATABASE } from './storage.ts'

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

interface Preferences {
  /** By workspace. Null where the list was left open, and absent on a first visit. */
  openWorkflows: Record<string, string | null>
  isPaletteOpen: boolean
  isInspectorOpen: boolean
  isRunPanelFolded: boolean
  inspectorWidth: number
  runPanelHeight: number
}

/** How the window was left. `start` reads it in, before anything is drawn. */
export const usePreferences = create<Preferences>()(
  persist(
    (): Preferences => ({
      openWorkflows: {},
      isPaletteOpen: true,
      isInspectorOpen: true,
      isRunPanelFolded: false,
      inspectorWidth: 304,
      runPanelHeight: 264,
    }),
    { name: 'preferences', storage: IN_RUN_DATABASE, skipHydration: true },
  ),
)
