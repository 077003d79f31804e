import type { MissedRuns } from '../api/triggers.ts'
import { counted } from '../wording.ts'
import { MOST_COUNTED } from './schedule.ts'
import { momentIn } from './zones.ts'

export function missedText({ time, count, reason }: MissedRuns): string {
  const first = momentIn(Date.parse(time))
  const many = `${counted(Math.min(count, MOST_COUNTED), 'run')}${count >= MOST_COUNTED ? ' or more' : ''}`
  return `${count === 1 ? first : `${many} from ${first}`}. ${reason}`
}

/** Above the names of what a trigger that is off has not run. */
export function backlogHeading(count: number): string {
  return count === 1 ? 'This came, and has not been run:' : `These ${count} came, and have not been run:`
}
