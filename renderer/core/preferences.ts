import { create } from 'zustand'
import { persist } from 'zustand/middleware'
import { DATABASE_STORAGE } from './storage.ts'

interface Preferences {
  /** By workspace. Null where the list was left open, and absent on a first visit. */
  openWorkflows: Record<string, string | null>
  /** The workflows that list what is left to set up, each as `workspace/name`. */
  settingUp: string[]
  isPalettePinned: boolean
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
      settingUp: [],
      isPalettePinned: false,
      isInspectorOpen: true,
      isRunPanelFolded: false,
      inspectorWidth: 304,
      runPanelHeight: 264,
    }),
    { name: 'preferences', storage: DATABASE_STORAGE, skipHydration: true },
  ),
)
