import { z } from 'zod'
import type { RunStatus } from '../run/events.ts'
import type { Trigger } from '../triggers/file.ts'
import { gives, text, workspace } from './call.ts'

// `worker list --json` prints these shapes, so their times are RFC 3339.

export interface WorkerRun {
  run: string
  status: RunStatus
  started: string
  late: boolean
  /** The file that started it, for a worker that watches. */
  file?: string
}

/** One or more times at which a worker was to run and did not. */
export interface MissedRuns {
  /** The first of them. */
  time: string
  count: number
  reason: string
}

export interface WorkerListing {
  name: string
  workflow: string | null
  enabled: boolean
  /** Null unless it is on and has a schedule. */
  next: string | null
  /** When its latest run started. */
  last: string | null
  trigger: Trigger['kind'] | null
  /** What starts it, in words. */
  when: string
  /** Latest first, as are `missed`. */
  runs: WorkerRun[]
  missed: MissedRuns[]
  /** Why it was switched off, if nobody asked for that. */
  notice: string | null
  problems: string[]
}

/** A worker was switched off, or could not start its run. */
export interface WorkerNotice {
  workspace: string
  title: string
  message: string
}

const worker = { workspace, name: text }

export const WORKER_CALLS = {
  /** `text` is null where the file cannot be read. */
  'workers.list': gives<(WorkerListing & { text: string | null })[]>()({ workspace }),
  /** Writes only if the file still holds `base`, which is null for a new worker. */
  'workers.save': gives<void>()({ ...worker, text, base: text.nullable() }),
  'workers.switch': gives<void>()({ ...worker, on: z.boolean(), skipsBacklog: z.boolean().optional() }),
  /** The files that a worker which is off would run if it were switched on. */
  'workers.backlog': gives<string[]>()(worker),
  'workers.delete': gives<void>()(worker),
  /** Brings back a worker that was deleted since the app started. */
  'workers.restore': gives<void>()(worker),
}
