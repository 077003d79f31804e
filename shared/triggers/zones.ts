import { text } from '../schema/schemas.ts'
import { plainText } from '../schema/setting.ts'

const formats = new Map<string, Intl.DateTimeFormat>()

function offsetFormat(timeZone: string): Intl.DateTimeFormat {
  const format = formats.get(timeZone) ?? new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' })
  formats.set(timeZone, format)
  return format
}

const ZONE_HELP = 'needs a time zone such as Europe/Paris, America/New_York or UTC.'

/** The key `timezone`. */
export const TIME_ZONE = {
  ...plainText({ label: 'Time zone' }),
  schema: text.transform((typed) => typed.trim()).refine(isZone, ZONE_HELP),
}

/** Short names are refused: IST is in India, Ireland and Israel, and EST knows no summer time. */
export function isZone(name: string): boolean {
  if (!/^(utc|gmt)$|\//i.test(name)) return false
  try {
    return Boolean(offsetFormat(name))
  } catch {
    return false
  }
}

/** How far a zone's clocks are ahead of UTC, in milliseconds. With no zone, this machine's. */
export function offsetAt(moment: number, zone: string | undefined): number {
  if (zone === undefined) return -new Date(moment).getTimezoneOffset() * 60_000
  const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(offsetFormat(zone).format(moment)) ?? []
  return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000
}

/** The moment at which the clocks change, between two moments that have one change between them. */
export function clockChange(from: number, to: number, zone: string | undefined): number {
  const before = offsetAt(from, zone)
  let [early, late] = [from, to]
  while (late - early > 1) {
    const middle = Math.floor((early + late) / 2)
    if (offsetAt(middle, zone) === before) early = middle
    else late = middle
  }
  return late
}

/** `Mon, Jan 4, 09:00` on a zone's clocks, with the year unless it is this one. */
export function momentIn(moment: number, timeZone?: string): string {
  const year = new Date(moment).getFullYear() === new Date().getFullYear() ? undefined : 'numeric'
  const day = { year, weekday: 'short', month: 'short', day: 'numeric' } as const
  return new Date(moment).toLocaleString('en', {
    timeZone,
    ...day,
    hour: '2-digit',
    minute: '2-digit',
    hourCycle: 'h23',
  })
}
