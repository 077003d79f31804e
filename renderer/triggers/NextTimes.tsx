import type { ReactNode } from 'react'
import type { Schedule } from '#shared/triggers/schedule.ts'
import { momentIn } from '#shared/triggers/zones.ts'

const SHOWN = 3

/** On the clocks of the schedule's own zone. */
export function NextTimes({ schedule }: { schedule: Schedule }): ReactNode {
  return (
    <ol className="next-times" aria-label="Next three times">
      {schedule.upcoming(Date.now(), SHOWN).map((time) => (
        <li key={time} className="figures">
          {momentIn(time, schedule.zone)}
        </li>
      ))}
    </ol>
  )
}
