import { z } from 'zod'
import { failureTitle } from '../run/notices.ts'
import { counted } from '../wording.ts'
import type { FailureLog, LoggedFailure } from './records.ts'

// The first failure of a cause is told at once. Those that follow it are held, and then told together.

const HELD_FOR_MS = 3_600_000
const READ_AT_ONCE = 1000
const MOST_NAMED = 100

const burst = z.object({
  cause: z.string(),
  /** The failure that was last told of, and when. */
  told: z.object({ key: z.number(), at: z.number() }).optional(),
  held: z.object({ latest: z.number(), count: z.number(), runs: z.array(z.string()) }).optional(),
})
type Burst = z.output<typeof burst>

/** A reader's place in the log of failures. */
export const failurePlace = z.object({ after: z.number(), bursts: z.array(burst) })
export type FailurePlace = z.output<typeof failurePlace>

/** The latest of `count` failures of one cause. `runs` has the last hundred of them. */
export type Alert = LoggedFailure & { count: number; runs: string[] }

export function placeAtEnd(log: FailureLog): FailurePlace {
  return { after: log.latest(), bursts: [] }
}

/** Once a person has seen to a failure, another like it is news. */
function isHolding({ told }: Burst, log: FailureLog): boolean {
  return told !== undefined && Math.abs(Date.now() - told.at) < HELD_FOR_MS && !log.isSeenTo(told.key)
}

/** What is to be told next, if anything, and the place to keep once it is. */
export function nextAlert(
  from: FailurePlace,
  log: FailureLog,
  matters: (failure: LoggedFailure) => boolean,
): { alert?: Alert; place: FailurePlace } {
  const bursts = new Map(from.bursts.map((known) => [known.cause, known]))
  const { failures, last } = log.after(from.after, READ_AT_ONCE)
  for (const { key, cause, run } of failures.filter(matters)) {
    const known = bursts.get(cause)
    const { count = 0, runs = [] } = known?.held ?? {}
    const held = { latest: key, count: count + 1, runs: runs.concat(run ?? []).slice(-MOST_NAMED) }
    bursts.set(cause, { ...known, cause, held })
  }
  let alert: Alert | undefined
  for (const known of [...bursts.values()]) {
    if (isHolding(known, log) || (alert && known.held)) continue
    const { cause, held } = known
    const latest = held && log.find(held.latest)
    bursts.delete(cause)
    if (!held || !latest) continue
    alert = { ...latest, count: held.count, runs: held.runs }
    bursts.set(cause, { cause, told: { key: latest.key, at: Date.now() } })
  }
  return { alert, place: { after: last, bursts: [...bursts.values()] } }
}

export function unstartedTitle(worker: string | null): string {
  return `The worker ${worker} could not start its run`
}

/** It has nothing of the run's data. */
export function alertTitle({ run, worker, workflow, count, isUnstarted, failed_items }: Alert): string {
  if (isUnstarted) return unstartedTitle(worker)
  if (run === null) return `The worker ${worker} is switched off`
  if (count === 1) return failureTitle({ workflow: workflow ?? '', error: null, failed_items })
  return `${counted(count, 'run')} of /${workflow} ${failed_items ? 'had failed items' : 'failed'}`
}
