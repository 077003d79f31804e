import { Refusal, StepwellError, withoutEffect } from '#shared/errors.ts'
import { Child } from './child.ts'
import type { JobInput, JobName, JobOutput } from './jobs.ts'

const MOST_CHILDREN = 4
const IDLE_MS = 30_000

/** `ms` starts afresh whenever the job tells of progress. */
export type Limit = { ms: number; message: string; memory?: { bytes: number; message: string } }

const idle: { child: Child; timer: NodeJS.Timeout }[] = []
const queue = new Set<() => void>()
let turnsTaken = 0

/** Does a job in a child process, which the signal ends at once. The time spent in the queue is not part of `limit`. */
export async function inChild<Name extends JobName>(
  job: Name,
  input: JobInput<Name>,
  signal: AbortSignal,
  limit?: Limit,
): Promise<JobOutput<Name>> {
  await takeTurn(signal)
  try {
    signal.throwIfAborted()
    const child = freeChild()
    const stop = (): void => child.end(signal.reason)
    const timer =
      limit && setTimeout(() => child.end(new Refusal(limit.message, { code: 'timed_out', details: {} })), limit.ms)
    signal.addEventListener('abort', stop)
    const outcome = await child
      .ask({ job, input, memory: limit?.memory?.bytes }, () => timer?.refresh())
      .catch((error: unknown) => {
        throw limit?.memory && child.ranOutOfMemory ? new Refusal(limit.memory.message) : error
      })
      .finally(() => {
        signal.removeEventListener('abort', stop)
        clearTimeout(timer)
      })
    idle.push({ child, timer: setTimeout(() => child.end(), IDLE_MS).unref() })
    if (!('failure' in outcome)) return outcome.output as JobOutput<Name>
    const { failure, isRefusal } = outcome
    if (isRefusal) throw new Refusal(failure.message, failure)
    // Only SQL changes anything, and a statement that fails is rolled back.
    throw withoutEffect(new StepwellError(failure.message, failure))
  } finally {
    passTurn()
  }
}

function freeChild(): Child {
  for (let rested = idle.pop(); rested; rested = idle.pop()) {
    clearTimeout(rested.timer)
    if (rested.child.isAlive) return rested.child
  }
  return new Child()
}

async function takeTurn(signal: AbortSignal): Promise<void> {
  signal.throwIfAborted()
  if (turnsTaken < MOST_CHILDREN) return void turnsTaken++
  const { promise, resolve, reject } = Promise.withResolvers<void>()
  const leave = (): void => {
    if (queue.delete(resolve)) reject(signal.reason)
  }
  queue.add(resolve)
  signal.addEventListener('abort', leave)
  await promise.finally(() => signal.removeEventListener('abort', leave))
}

function passTurn(): void {
  const [next] = queue
  if (next) {
    queue.delete(next)
    next()
  } else turnsTaken--
}
