import { present } from '#shared/errors.ts'
import { schedule } from '#shared/triggers/kinds/schedule.ts'
import { defineTrigger } from './define.ts'

const LATE_AFTER_MS = 60_000
/** Up to this, a clock that is set back repeats no run. Past it, the earlier date was wrong, and must not halt it. */
const LONGEST_SETBACK_MS = 86_400_000

const AWAY = 'Stepwell was not running, or the computer was asleep.'
const BUSY = 'Its previous run was still running.'

/** Records the times that were missed, and gives the latest if it is to run. */
export const scheduleTrigger = defineTrigger(schedule, {
  *poll({ config, since, countRunning, addMiss, transaction }) {
    const now = Date.now()
    if (since.value > now + LONGEST_SETBACK_MS) since.advance(now)
    if (config.schedule.next(since.value) > now) return
    const isBusy = (): boolean => countRunning() > 0
    const earlier = config.schedule.between(since.value, now)
    const due = present(earlier.pop())
    const isLate = now - due > LATE_AFTER_MS

    /** With a reason, the latest time is missed too. */
    function settle(reason?: string): boolean {
      if (!since.advance(now)) return false
      const away = reason === AWAY ? [...earlier, due] : earlier
      if (away[0] !== undefined) addMiss({ time: away[0], count: away.length, reason: AWAY })
      if (reason && reason !== AWAY) addMiss({ time: due, count: 1, reason })
      return true
    }

    const reason = isLate && !config.catchesUp ? AWAY : isBusy() ? BUSY : undefined
    // A catch-up waits its turn, behind the run that the same sleep held up.
    if (reason === BUSY && isLate) return
    if (reason) transaction(() => settle(reason))
    else yield { isLate, claim: () => !isBusy() && settle(), skip: settle }
  },
})
