import { setTimeout as sleep } from 'node:timers/promises'
import { mayReply, replyIn } from '#shared/run/reply.ts'
import type { Engine } from '../../engine/local/engine.ts'
import type { Store } from '../../store/store.ts'
import type { TriggerId } from '../../store/triggers.ts'
import type { Answer } from './intake.ts'

const FIRST_PAUSE_MS = 4
const LONGEST_PAUSE_MS = 200
const EVENTS_AT_ONCE = 500

/** Reads the journal, so it does not matter which process drives the run, or whether that was long ago. */
export async function awaitAnswer(
  { runs, journals, files }: Store,
  engine: Engine,
  { workspace, name }: TriggerId,
  run: string,
  waitMs: number,
  hasLeft: () => boolean,
): Promise<Answer> {
  const key = runs.find(run)?.key
  const [start] = key === undefined ? [] : journals.read(key, { limit: 1, previews: true })
  if (
    key === undefined ||
    start?.type !== 'run.started' ||
    start.workspace !== workspace ||
    start.worker?.name !== name
  )
    return { kind: 'unknown' }
  if (!mayReply(start)) return { kind: 'over' }

  const giveUpAt = Date.now() + waitMs
  let released = engine.driverOf(run)?.over
  for (let [from, pause] = [1, FIRST_PAUSE_MS]; !hasLeft(); pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
    // Before the events, so that a run which ends meanwhile is not taken to have had no reply.
    const row = runs.find(run)
    const events = journals.read(key, { from, limit: EVENTS_AT_ONCE })
    from += events.length
    const reply = events.values().map(replyIn).find(Boolean)
    if (reply)
      return { kind: 'reply', ...reply, body: typeof reply.body === 'string' ? reply.body : files.open(reply.body) }
    const hasMore = events.length === EVENTS_AT_ONCE
    if (!hasMore) {
      if (row?.status === 'done') return { kind: 'over' }
      if (!row || (row.status !== 'running' && row.status !== 'waiting') || engine.unstoredFailure(key))
        return { kind: 'failed' }
      if (row.status === 'waiting' && (row.wake_at ?? giveUpAt) >= giveUpAt) return { kind: 'waiting' }
    }
    if (Date.now() >= giveUpAt) break
    const paused = sleep(hasMore ? 0 : pause, 'paused')
    if ((await (released ? Promise.race([paused, released]) : paused)) !== 'paused') released = undefined
  }
  return { kind: 'working' }
}
