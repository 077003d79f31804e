import { isDate, localDate, parseMoment } from '../moment.ts'
import type { JsonObject } from '../value.ts'

/** Named as the inputs of HTML are. */
export type DateKind = 'date' | 'time' | 'datetime-local'

export const DATE_EXAMPLES: Record<DateKind, string> = {
  date: 'a date such as 2027-01-31',
  time: 'a time such as 09:30',
  'datetime-local': 'a date and time such as 2027-01-31T09:30',
}

export function dateKindOf({ enableDate, enableTime }: JsonObject): DateKind {
  if (Boolean(enableDate) === Boolean(enableTime)) return 'datetime-local'
  return enableDate ? 'date' : 'time'
}

/** What a field of this kind shows of a text, in a form that sorts. A day alone is taken at `timeOfDay`. */
export function shownDate(text: string, kind: DateKind, timeOfDay = '00:00'): string | undefined {
  const moment = parseMoment(isDate(text) ? `${text}T${timeOfDay}` : text)
  if (moment === undefined) {
    const isTime = kind === 'time' && parseMoment(`2000-01-01T${text}`) !== undefined
    return isTime ? text.slice(0, 5) : undefined
  }
  // The day is the one written, since midnight in UTC is the day before in the west.
  if (kind === 'date') return text.trim().slice(0, 10)
  const time = new Date(moment).toTimeString().slice(0, 5)
  return kind === 'time' ? time : `${localDate(moment)}T${time}`
}

export function dateRangeOf(props: JsonObject): { min?: string; max?: string } {
  const kind = dateKindOf(props)
  return { min: shownDate(String(props.min), kind), max: shownDate(String(props.max), kind, '23:59') }
}
