import { type CelFunc, CelScalar, celFunc, objectType } from '@bufbuild/cel'
import { type Timestamp, TimestampSchema, timestampMs } from '@bufbuild/protobuf/wkt'
import { TZDate } from '@date-fns/tz'
import { format } from 'date-fns/format'
import { isDate } from '../moment.ts'
import { isZone } from '../triggers/zones.ts'
import { fromText } from './times.ts'

const { STRING } = CelScalar
const TIMESTAMP = objectType(TimestampSchema)

/** Letters that other programs' patterns have, and that would give a wrong date here. */
const SLIPS: [RegExp, string][] = [
  [/Y/, 'write the year as yyyy, since Y is the year of the week'],
  [/D/, 'write the day as dd, since D is the day of the year'],
  [/y\W?m|m\W?y|m\W?d|d\W?m/, 'write the month as MM, since m is the minute'],
  [/[Hh]\W?M|M\W?s/, 'write the minute as mm, since M is the month'],
  [/%[A-Za-z]/, 'write the pattern as yyyy-MM-dd HH:mm, with no % signs'],
]

function formatted(moment: number, pattern: string, zone: string | undefined): string {
  const letters = pattern.replace(/'[^']*'/g, '  ')
  const slip = SLIPS.find(([spelling]) => spelling.test(letters))
  if (slip) throw new Error(slip[1])
  const [word] = /([A-Za-z])(?!\1)[A-Za-z]+/.exec(letters.replace(/yy+MM(dd)?|HHmm(ss)?|\bdo\b|ss?X+|mma/g, ' ')) ?? []
  if (word)
    throw new Error(`put words in single quotes, as in "d MMMM 'at' HH:mm", since each letter of ${word} is a code`)
  if (zone !== undefined && !isZone(zone) && !/^[+-]\d\d:\d\d$/.test(zone))
    throw new Error(`"${zone}" is not a time zone such as Europe/Paris`)
  return format(zone === undefined ? new Date(moment) : new TZDate(moment, zone), pattern)
}

/** A day alone is that day everywhere. */
function formatTime(time: Timestamp | string, pattern: string, zone?: string): string {
  if (typeof time === 'string' && isDate(time)) return formatted(Date.parse(time), pattern, 'UTC')
  return formatted(timestampMs(typeof time === 'string' ? fromText(time) : time), pattern, zone)
}

export const timeFormatFunctions: CelFunc[] = [
  celFunc('formatTime', [TIMESTAMP, STRING], STRING, ({ message }, pattern) => formatTime(message, pattern)),
  celFunc('formatTime', [TIMESTAMP, STRING, STRING], STRING, ({ message }, ...rest) => formatTime(message, ...rest)),
  celFunc('formatTime', [STRING, STRING], STRING, formatTime),
  celFunc('formatTime', [STRING, STRING, STRING], STRING, formatTime),
]
