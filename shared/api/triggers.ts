import { z } from 'zod'
import type { RunStatus } from '../run/events.ts'
import type { RunMark } from '../run/marks.ts'
import type { Delivery } from '../triggers/hook.ts'
import type { TriggerKind } from '../triggers/registry.ts'
import { gives, text, workspace } from './call.ts'

// `worker list --json` prints these shapes, so their times are RFC 3339.

export interface TriggerRun {
  run: string
  subject: string
  status: RunStatus
  mark: RunMark
  /** The run that went on from it, if it went wrong. */
  sequel?: string
  started: string
  late: boolean
  /** The file that started it, for a trigger that watches. */
  file?: string
}

/** One or more times at which a trigger was to run and did not. */
export interface MissedRuns {
  /** The first of them. */
  time: string
  count: number
  reason: string
}

export interface TriggerListing {
  name: string
  workflow: string | null
  enabled: boolean
  /** Null unless it is on and has a schedule. */
  next: string | null
  /** When its latest run started. */
  last: string | null
  trigger: TriggerKind | null
  /** What starts it, in words. */
  when: string
  /** Latest first, as are `missed`. */
  runs: TriggerRun[]
  missed: MissedRuns[]
  /** What has come to its address on the hooks port. */
  deliveries: (Omit<Delivery, 'time'> & { time: string })[]
  /** Why it was switched off, if nobody asked for that. */
  notice: string | null
  problems: string[]
}

/** A trigger was switched off, or could not start its run. */
export interface TriggerNotice {
  workspace: string
  title: string
  message: string
}

const trigger = { workspace, name: text }

export const TRIGGER_CALLS = {
  /** `text` is null where the file cannot be read. With `workflow`, only those that start it. */
  'triggers.list': gives<(TriggerListing & { text: string | null })[]>()({ workspace, workflow: text.optional() }),
  /** Writes only if the file still holds `base`, which is null for a new trigger. */
  'triggers.save': gives<void>()({ ...trigger, text, base: text.nullable() }),
  'triggers.switch': gives<void>()({ ...trigger, on: z.boolean(), skipsBacklog: z.boolean().optional() }),
  /** One more run of a schedule that is on. Gives its id. */
  'triggers.run': gives<string>()(trigger),
  /** The files that a trigger which is off would run if it were switched on. */
  'triggers.backlog': gives<string[]>()(trigger),
  /** Of a trigger that need not be saved yet. `heard` is when a request that was listened for last came. */
  'triggers.deliveries': gives<{ deliveries: Delivery[]; heard: number | null }>()(trigger),
  /** Takes its next request as the sample of `trigger`. `text` is its file as it is being written, or null to stop. */
  'triggers.listen': gives<void>()({ ...trigger, text: text.nullable() }),
  'triggers.delete': gives<void>()(trigger),
  /** Brings back a trigger that was deleted since the app started. */
  'triggers.restore': gives<void>()(trigger),
}
