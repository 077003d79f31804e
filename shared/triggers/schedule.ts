import { Cron } from 'croner'
import cronstrue from 'cronstrue'
import { messageOf, present, Refusal } from '../errors.ts'
import { counted } from '../wording.ts'
import { cronsOfWords, SCHEDULE_EXAMPLES } from './words.ts'
import { clockChange, offsetAt } from './zones.ts'

const DAY_MS = 86_400_000
const LONGEST = 200
export const MOST_COUNTED = 1000
/** `5`, `mon-fri`, `9-17/2` or `*`; the last day, `L`; the last Friday, `5L`; the second Monday, `mon#2`. */
const CRON_ITEM = /^((\*|(\d+|[a-z]{3})(-(\d+|[a-z]{3}))?)(\/\d+)?|\d?l|(\d|[a-z]{3})#\d)$/

/** Croner is only asked what the clock on the wall will show. When that is, across clock changes, is settled here. */
function wallCalendar(cron: string): Cron {
  return new Cron(cron, { utcOffset: 0 })
}

function cronsOf(typed: string): string[] {
  const words = typed.trim().toLowerCase().replace(/\s+/g, ' ')
  if (words === '') throw new Refusal(`Say when it runs. ${SCHEDULE_EXAMPLES}`)
  if (words.length > LONGEST) throw new Refusal(`A schedule has ${LONGEST} characters at most.`)
  if (!/^[\d*][\d*,/-]* [\d*][\d*,/-]*( |$)/.test(words)) return cronsOfWords(words)
  const fields = words.split(' ')
  if (fields.length !== 5)
    throw new Refusal(
      `Cron has five fields (minute, hour, day, month and day of the week), and this has ${counted(fields.length, 'field')}.`,
    )
  const stray = fields.find((field) => !field.split(',').every((item) => CRON_ITEM.test(item)))
  if (stray) throw new Refusal(`This is not valid cron: "${stray}" is no number, range, list or step.`)
  return [words.toUpperCase()]
}

/** The times at which a trigger runs. */
export class Schedule {
  /** In plain words, made from what was understood and not from what was typed. */
  readonly reading: string
  readonly zone: string | undefined
  /** Whether it names hours or days, so that machines in two zones would disagree on it. */
  readonly dependsOnZone: boolean
  readonly #calendars: Cron[]
  /** Such a schedule keeps its pace through a clock change. Any other keeps to its times of day. */
  readonly #isEveryHour: boolean

  /** Takes words or cron, and refuses what it does not wholly understand. With no zone it goes by this machine's. */
  constructor(typed: string, zone?: string) {
    const crons = cronsOf(typed)
    this.zone = zone
    this.dependsOnZone = !crons.every((cron) => cron.endsWith(' * * * *'))
    this.#isEveryHour = crons.every((cron) => /^\S+ (\*|\*\/1|0-23) /.test(cron))
    try {
      this.#calendars = crons.map(wallCalendar)
      if (this.#nextOnWall(Date.now()) === undefined) throw new Refusal('That day never comes.')
      this.reading = crons
        .map((cron) =>
          cronstrue.toString(cron, { use24HourTimeFormat: true, verbose: /^\d+ [\d,]+ \* \* \*$/.test(cron) }),
        )
        .join('; ')
    } catch (error) {
      if (error instanceof Refusal) throw error
      throw new Refusal(`This is not valid cron: ${messageOf(error).replace(/^(CronPattern|Error): |\.$/g, '')}.`)
    }
  }

  #nextOnWall(wall: number): number | undefined {
    const times = this.#calendars.flatMap((calendar) => calendar.nextRun(new Date(wall))?.getTime() ?? [])
    return times.length > 0 ? Math.min(...times) : undefined
  }

  /** A time of day that the clocks skip comes as they change, and one that they repeat comes only the first time. */
  next(after: number): number {
    const { zone } = this
    for (let from = after; ; ) {
      const offset = offsetAt(from + 1, zone)
      const wall = present(this.#nextOnWall(from + offset), 'The next time')
      const moment = wall - offset
      // Two days are short enough to hold one clock change at most.
      if (moment - from > 2 * DAY_MS) from = moment - DAY_MS
      else if (offsetAt(moment, zone) !== offset) {
        const change = clockChange(from + 1, moment, zone)
        if (!this.#isEveryHour && wall < change + offsetAt(change, zone)) return change
        from = change - 1
      } else {
        const earlier = offsetAt(moment - DAY_MS, zone)
        const isRepeat = earlier > offset && offsetAt(wall - earlier, zone) === earlier
        if (this.#isEveryHour || !isRepeat) return moment
        from = moment
      }
    }
  }

  upcoming(after: number, count: number): number[] {
    const times: number[] = []
    while (times.length < count) times.push(this.next(times.at(-1) ?? after))
    return times
  }

  /** The times after `since` and up to `now`. Past `MOST_COUNTED` of them, only the latest is added. */
  between(since: number, now: number): number[] {
    const times: number[] = []
    let time = this.next(since)
    for (; time <= now && times.length < MOST_COUNTED; time = this.next(time)) times.push(time)
    if (time > now) return times
    let back = 60_000
    while (this.next(now - back) > now) back *= 2
    return [...times, present(this.between(now - back, now).at(-1))]
  }
}
