import { isDate } from '#shared/moment.ts'
import { attributesOf, element, elements } from './xml.ts'

/** What a format makes of a number. A `code` is padded with zeros to that many digits. */
export type Meaning = 'number' | 'date' | 'time' | 'duration' | 'text' | { code: number }

const DAY_SECONDS = 86_400
const within = (id: number, ...ranges: [number, number][]): boolean => ranges.some(([a, b]) => id >= a && id <= b)

/** Those from 27 on are of East Asian and Thai editions. */
function builtIn(id: number): Meaning {
  if (within(id, [18, 21], [32, 33], [45, 45], [47, 47])) return 'time'
  if (within(id, [14, 22], [27, 36], [50, 58], [71, 74], [81, 81])) return 'date'
  return id === 46 ? 'duration' : id === 49 ? 'text' : 'number'
}

function meaningOf(code: string): Meaning {
  if (/^00+$/.test(code)) return { code: code.length }
  if (code === '@') return 'text'
  const unquoted = code.replace(/"[^"]*"|[\\_*].|general/gi, '')
  if (/\[(h+|m+|s+)\]/i.test(unquoted)) return 'duration'
  const letters = unquoted.replace(/\[[^\]]*\]|(?<=s)[.,]0+/gi, '').split(';')[0] ?? ''
  if (/[0#?]/.test(letters)) return 'number'
  if (/[dy]/i.test(letters)) return 'date'
  return /[hs]/i.test(letters) ? 'time' : /m/i.test(letters) ? 'date' : 'number'
}

/** By the number of a cell's style. */
export function meaningsOf(styles: string): Meaning[] {
  const formats = elements(element(styles, 'numFmts')?.inner ?? '', 'numFmt').map(attributesOf)
  const codes = new Map(formats.map(({ numFmtId, formatCode }) => [numFmtId, formatCode]))
  return elements(element(styles, 'cellXfs')?.inner ?? '', 'xf').map((style) => {
    const { numFmtId } = attributesOf(style)
    const code = codes.get(numFmtId)
    return code === undefined ? builtIn(Number(numFmtId)) : meaningOf(code)
  })
}

/** The number of 1 January 1970. */
const epochOf = (is1904: boolean): number => (is1904 ? 24_107 : 25_569)

/** Excel keeps 15 digits. What follows them is an accident of binary fractions. */
export function tidy(number: number): number {
  return Number.isInteger(number) || Math.round(number * 1e4) / 1e4 === number ? number : Number(number.toPrecision(15))
}

const twoDigits = (part: number): string => String(part).padStart(2, '0')

export function numberAs(meaning: Meaning | undefined, number: number, is1904: boolean): number | string {
  if (meaning === undefined || meaning === 'number' || meaning === 'text' || number < 0) return tidy(number)
  if (typeof meaning === 'object')
    return Number.isInteger(number) ? String(number).padStart(meaning.code, '0') : tidy(number)
  const seconds = Math.round(number * DAY_SECONDS)
  if (meaning === 'duration' || (meaning === 'time' && seconds < DAY_SECONDS)) {
    const parts = [seconds / 3600, (seconds / 60) % 60, seconds % 60]
    return parts.map(Math.floor).map(twoDigits).join(':')
  }
  // Excel counts a 29 February 1900, which there never was.
  const epoch = epochOf(is1904) - (!is1904 && number < 60 ? 1 : 0)
  const moment = new Date((seconds - epoch * DAY_SECONDS) * 1000)
  if (!(moment.getUTCFullYear() <= 9999)) return tidy(number)
  if (seconds % DAY_SECONDS !== 0) return moment.toISOString().slice(0, 19)
  // Several times quicker than `toISOString`, which shows in a column of 100,000 days.
  return `${moment.getUTCFullYear()}-${twoDigits(moment.getUTCMonth() + 1)}-${twoDigits(moment.getUTCDate())}`
}

/** Undefined unless the text is a date that a cell can hold. A cell has no time zone. */
export function dateNumber(text: string, is1904: boolean): number | undefined {
  const [, day, time = '00:00'] = /^(\d{4}-\d\d-\d\d)(?:T(\d\d:\d\d(?::\d\d)?))?$/.exec(text) ?? []
  if (!day || !isDate(day)) return undefined
  const number = Date.parse(`${day}T${time}Z`) / 1000 / DAY_SECONDS + epochOf(is1904)
  return number >= (is1904 ? 0 : 61) ? number : undefined
}

export function timeNumber(text: string): number | undefined {
  const [, hours, minutes, seconds = 0] = /^(\d+):([0-5]\d)(?::([0-5]\d))?$/.exec(text) ?? []
  return hours ? (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds)) / DAY_SECONDS : undefined
}
