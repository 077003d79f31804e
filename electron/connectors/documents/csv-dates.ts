import { isDate, parseMoment } from '#shared/moment.ts'

const LANGUAGES = ['en', 'de', 'fr', 'es', 'it', 'nl', 'pt']
const TIME = /(?:t|,? (?:at )?)(\d{1,2}):(\d{2})(:\d{2}(?:\.\d+)?)? ?(am|pm)? ?(z|utc|gmt|[+-]\d{2}:?\d{2})?$/
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /

type Reading = string | undefined

/** What a cell is if the day comes before the month, and what if it comes after. Each is in ISO 8601. */
export function dateReadings(cell: string): [Reading, Reading] {
  const text = cell.toLowerCase().normalize().replace(/\s+/g, ' ').replace(WEEKDAY, '')
  const time = timeOf(TIME.exec(text))
  const withTime = (day: Reading): Reading =>
    day && (!time || parseMoment(day + time) !== undefined) ? day + time : undefined
  const [dayFirst, monthFirst] = daysOf(text.replace(TIME, ''))
  return [withTime(dayFirst), withTime(monthFirst)]
}

/** A date whose text does not sort as its day does, such as 31/01/2027. A version such as 1.2.10 is none. */
export function isLocalDate(cell: string): boolean {
  return !/^\d{4}/.test(cell) && /\d{4}|[/\p{L} ]\d\d\b|\p{L}-\d\d/u.test(cell) && dateReadings(cell).some(Boolean)
}

function daysOf(text: string): [Reading, Reading] {
  const only = (day: Reading): [Reading, Reading] => [day, day]
  const yearFirst = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)$/.exec(text) ?? /^(\d{4})(\d\d)(\d\d)$/.exec(text)
  if (yearFirst) return only(isoDay(yearFirst[1], yearFirst[2], yearFirst[3]))

  const [, a, mark, b, year] = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)$/.exec(text) ?? []
  // Those who write dates with points put the day first.
  if (mark === '.') return only(isoDay(year, b, a))
  if (mark) return [isoDay(year, b, a), isoDay(year, a, b)]

  const parts = text.replace(/(?<=\d)(st|nd|rd|th|er)\b|\b(of|de)\b/g, '').match(/\p{L}+|\d+/gu) ?? []
  const month = monthNamed(parts.find((part) => /\D/.test(part)) ?? '')
  const [first = '', second] = parts.filter((part) => /\d/.test(part))
  if (parts.length !== 3) return only(undefined)
  return only(first.length === 4 ? isoDay(first, month, second) : isoDay(second, month, first))
}

function isoDay(year = '', month = '', day = ''): Reading {
  // As in POSIX, 68 is 2068 and 69 is 1969.
  const century = year.length !== 2 ? '' : Number(year) < 69 ? '20' : '19'
  const text = `${century}${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`
  return isDate(text) ? text : undefined
}

function timeOf(match: RegExpExecArray | null): string {
  if (!match) return ''
  const [, written, minute, second = ':00', half, zone = ''] = match
  const hour = half ? (Number(written) % 12) + (half === 'pm' ? 12 : 0) : Number(written)
  const offset = /^[a-z]/.test(zone) ? 'Z' : zone.replace(/(\d\d):?(\d\d)/, '$1:$2')
  const time = `T${String(hour).padStart(2, '0')}:${minute}${second}${offset}`
  // A spreadsheet adds midnight to a plain date.
  return /^T00:00:00(\.0+)?$/.test(time) ? '' : time
}

let months: Map<string, string> | undefined

function monthNamed(word: string): string | undefined {
  months ??= new Map([['sept', '9'], ...LANGUAGES.flatMap(monthNames)])
  return months.get(word)
}

function monthNames(language: string): [string, string][] {
  return (['long', 'short'] as const).flatMap((month) => {
    const { format } = new Intl.DateTimeFormat(language, { month, timeZone: 'UTC' })
    return Array.from({ length: 12 }, (_, index): [string, string] => [
      format(Date.UTC(2000, index)).toLowerCase().replace('.', ''),
      String(index + 1),
    ])
  })
}
