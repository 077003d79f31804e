import { type CelFunc, CelScalar, celFunc, celMethod, objectType } from '@bufbuild/cel'
import { create, fromJson } from '@bufbuild/protobuf'
import { type Timestamp, TimestampSchema } from '@bufbuild/protobuf/wkt'
import { isDate } from '../moment.ts'
import { offsetAt } from '../triggers/zones.ts'
import { excerpt } from '../wording.ts'

// The library reads a number as milliseconds, takes 30 February for 2 March, and works a time's parts out on this
// computer's clocks, where some hours do not exist.

const { INT, DOUBLE, STRING } = CelScalar
const TIMESTAMP = objectType(TimestampSchema)

const DAY_MS = 86_400_000
const [FIRST_SECOND, LAST_SECOND] = [-62_135_596_800, 253_402_300_799]

function fromSeconds(given: number): Timestamp {
  if (!(given >= FIRST_SECOND && given < LAST_SECOND + 1)) {
    throw new Error(`${given} seconds from 1970 is outside the years 1 to 9999. Divide milliseconds by 1000.0`)
  }
  const seconds = Math.floor(given)
  // A double this large is exact to a microsecond at best.
  const micros = Math.min(Math.round((given - seconds) * 1e6), 999_999)
  return create(TimestampSchema, { seconds: BigInt(seconds), nanos: micros * 1000 })
}

export function fromText(text: string): Timestamp {
  const [, day = ''] = /^(.{10})T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{1,9})?(?:Z|[+-]\d\d:\d\d)$/.exec(text) ?? []
  if (isDate(day)) return fromJson(TimestampSchema, text)
  throw new Error(`"${excerpt(text)}" is not a time of the calendar, written as 2027-01-31T09:00:00Z`)
}

/** A date whose UTC parts are what the zone's clocks show. A zone is a name, or an offset such as `-02:30`. */
function onClocks({ seconds, nanos }: Timestamp, zone?: string): Date {
  const moment = Number(seconds) * 1000 + Math.floor(nanos / 1e6)
  if (zone === undefined) return new Date(moment)
  const [isOffset, sign, hours, minutes] = /^([+-]?)(\d\d):(\d\d)$/.exec(zone) ?? []
  if (!isOffset) return new Date(moment + offsetAt(moment, zone))
  return new Date(moment + (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000)
}

const PARTS: Record<string, (date: Date) => number> = {
  getFullYear: (date) => date.getUTCFullYear(),
  getMonth: (date) => date.getUTCMonth(),
  getDate: (date) => date.getUTCDate(),
  getDayOfMonth: (date) => date.getUTCDate() - 1,
  getDayOfWeek: (date) => date.getUTCDay(),
  getDayOfYear: (date) => (date.getTime() - new Date(date).setUTCMonth(0, 1)) / DAY_MS,
  getHours: (date) => date.getUTCHours(),
  getMinutes: (date) => date.getUTCMinutes(),
  getSeconds: (date) => date.getUTCSeconds(),
  getMilliseconds: (date) => date.getUTCMilliseconds(),
}

export const timeFunctions: CelFunc[] = [
  celFunc('timestamp', [INT], TIMESTAMP, (seconds) => fromSeconds(Number(seconds))),
  celFunc('timestamp', [DOUBLE], TIMESTAMP, fromSeconds),
  celFunc('timestamp', [STRING], TIMESTAMP, fromText),
  ...Object.entries(PARTS).flatMap(([name, partOf]) => [
    celMethod(name, TIMESTAMP, [], INT, function () {
      return BigInt(partOf(onClocks(this.message)))
    }),
    celMethod(name, TIMESTAMP, [STRING], INT, function (zone) {
      return BigInt(partOf(onClocks(this.message, zone)))
    }),
  ]),
]
