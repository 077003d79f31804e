import { present, Refusal } from '#shared/errors.ts'
import type { TriggerSource } from '#shared/triggers/file.ts'
import type { Store } from '../store/store.ts'
import type { TriggerRow } from '../store/triggers.ts'
import type { Launcher } from '../service/triggers/launching.ts'

const LATE_AFTER_MS = 60_000
/** Up to this, a clock that is set back repeats no run. Past it, the earlier date was wrong, and must not halt it. */
const LONGEST_SETBACK_MS = 86_400_000

const AWAY = 'Stepwell was not running, or the computer was asleep.'
const BUSY = 'Its previous run was still running.'

/** Records the times that were missed, and starts the run that is due, if any. Gives its id. */
export async function startIfDue(
  { database, triggers }: Store,
  launcher: Launcher,
  row: TriggerRow,
  { schedule, catchesUp }: Extract<TriggerSource, { kind: 'schedule' }>,
): Promise<string | undefined> {
  const now = Date.now()
  if (row.since > now + LONGEST_SETBACK_MS) triggers.advance(row, now)
  if (schedule.next(row.since) > now) return undefined
  const isBusy = (): boolean => triggers.countRunning(row) > 0
  const earlier = schedule.between(row.since, now)
  const due = present(earlier.pop())
  const isLate = now - due > LATE_AFTER_MS

  /** With a reason, the latest time is missed too. */
  function settle(reason?: string): boolean {
    if (!triggers.advance(row, now)) return false
    const away = reason === AWAY ? [...earlier, due] : earlier
    if (away[0] !== undefined) triggers.addMiss(row.key, { time: away[0], count: away.length, reason: AWAY })
    if (reason && reason !== AWAY) triggers.addMiss(row.key, { time: due, count: 1, reason })
    return true
  }

  const reason = isLate && !catchesUp ? AWAY : isBusy() ? BUSY : undefined
  // A catch-up waits its turn, behind the run that the same sleep held up.
  if (reason === BUSY && isLate) return undefined
  try {
    if (!reason) return await launcher.launch(row, { isLate, claim: () => !isBusy() && settle() })
  } catch (error) {
    if (!(error instanceof Refusal) || database.write(() => settle(error.message))) throw error
    return undefined
  }
  database.write(() => settle(reason))
  return undefined
}
