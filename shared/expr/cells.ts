import { type CelFunc, CelScalar, type CelValue, celFunc, isCelList, isCelMap, objectType } from '@bufbuild/cel'
import { TimestampSchema, timestampMs } from '@bufbuild/protobuf/wkt'
import { isDate, localDate, parseMoment } from '../moment.ts'
import { excerpt } from '../wording.ts'
import { held } from './optionals.ts'

// What a spreadsheet's filter asks of a cell.

const { BOOL, DYN, STRING } = CelScalar

function isEmpty(given: CelValue): boolean {
  const value = held(given) ?? null
  if (isCelList(value) || isCelMap(value)) return value.size === 0
  return typeof value === 'string' ? value.trim() === '' : value === null
}

function day(text: string): string {
  if (isDate(text.trim())) return text.trim()
  const moment = parseMoment(text)
  if (moment !== undefined) return localDate(moment)
  throw new Error(`"${excerpt(text, 40)}" is not a date written as 2027-01-31. Give its column the type date`)
}

export const cellFunctions: CelFunc[] = [
  celFunc('isEmpty', [DYN], BOOL, isEmpty),
  celFunc('day', [STRING], STRING, day),
  celFunc('day', [objectType(TimestampSchema)], STRING, ({ message }) => localDate(timestampMs(message))),
]
