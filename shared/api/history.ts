import { z } from 'zod'
import { gives } from './call.ts'

/** Of every workspace together. */
export interface HistoryUse {
  runs: number
  bytes: number
  /** A damaged database has been set aside, and is still there. */
  damaged: boolean
}

export function setAsideMessage(folder: string): string {
  return `The run database was damaged, so it was moved to ${folder} and a new one was begun. Workflows, settings and secrets are as they were. Past and waiting runs are only in the old one.`
}

export const HISTORY_CALLS = {
  'history.use': gives<HistoryUse>()({}),
  /** The runs that keeping only so many days would remove. */
  'history.countOlderThan': gives<number>()({ days: z.int().positive() }),
  'history.prune': gives<number>()({}),
  'history.untoldDamage': gives<string | null>()({}),
  'history.damageWasTold': gives<void>()({}),
}
