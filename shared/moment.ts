const MOMENT = /^(\d{4}-\d{2}-\d{2})(?:[T ](\d{2}:\d{2}(?::\d{2}(?:\.\d+)?)?) ?(Z|[+-]\d{2}:\d{2})?)?$/

export const MOMENT_HELP = 'needs a time such as 2027-01-31T09:00, with Z or +01:00 after it unless it is local.'

/** Whether a text is a day of the calendar, as in `2027-01-31`. */
export function isDate(text: string): boolean {
  // Date reads 30 February as 2 March, so the day has to come back unchanged.
  return /^\d{4}-\d{2}-\d{2}$/.test(text) && new Date(text).toJSON()?.startsWith(text) === true
}

/** An RFC 3339 time in milliseconds. One with no zone is local, and a date alone is its first moment. */
export function parseMoment(text: string): number | undefined {
  const [, date = '', time = '00:00', zone = ''] = MOMENT.exec(text.trim().toUpperCase()) ?? []
  const moment = isDate(date) ? Date.parse(`${date}T${time}${zone}`) : Number.NaN
  return Number.isNaN(moment) ? undefined : moment
}

/** The local day of a moment, as in `2027-01-31`. */
export function localDate(moment: number): string {
  return new Date(moment - new Date(moment).getTimezoneOffset() * 60_000).toISOString().slice(0, 10)
}

export function timestamp(moment: number): string {
  return new Date(moment).toISOString()
}
