import { create } from 'zustand'
import { persist } from 'zustand/middleware'
import { isSame, type JsonObject } from '#shared/value.ts'
import { DATABASE_STORAGE } from '../core/storage.ts'

/** All that is typed in a trigger's dialog. */
type Typing = {
  /** The file's text when the typing began. */
  base: string
  text: string
  name: string
  /** A permission that is not yet in the list. */
  rule: string
  /** The controls of the workflow's typed inputs. */
  entries: JsonObject
  /** What was typed for another kind of trigger, in case that is chosen again. */
  setAside: JsonObject
}

export const useTriggerDrafts = create(
  persist(() => ({ dialogs: {} as Record<string, Typing> }), {
    name: 'workerDialogs',
    storage: DATABASE_STORAGE,
    skipHydration: true,
  }),
)

export interface Unsaved {
  typing: Typing
  isChanged: boolean
  change(changes: Partial<Typing>): void
  discard(): void
}

/** What is typed outlasts its dialog and the app, until it is saved or discarded. */
export function useUnsavedTrigger(key: string, base: string): Unsaved {
  const opening: Typing = { base, text: base, name: '', rule: '', entries: {}, setAside: {} }
  const kept = useTriggerDrafts(({ dialogs }) => dialogs[key])
  function change(changes: Partial<Typing>): void {
    useTriggerDrafts.setState(({ dialogs: { [key]: before = opening, ...others } }) => {
      const typing = { ...before, ...changes }
      return { dialogs: isSame(typing, opening) ? others : { ...others, [key]: typing } }
    })
  }
  return { typing: kept ?? opening, isChanged: kept !== undefined, change, discard: () => change(opening) }
}
