import { Refusal } from '../errors.ts'
import { own } from '../value.ts'
import { excerpt, oneOf } from '../wording.ts'

// Every word has to be accounted for. A parser that skips what it does not know runs "every other Monday" weekly.

export const SCHEDULE_EXAMPLES = 'Write it like "every weekday at 9:00", "every 15 minutes" or "0 6 * * 1".'

const NICKNAMES = {
  hourly: '0 * * * *',
  daily: '0 0 * * *',
  weekly: '0 0 * * 0',
  monthly: '0 0 1 * *',
  yearly: '0 0 1 1 *',
}
const WEEK = ['sun', 'mon', 'tue', 'wed', 'thu', 'fri', 'sat']
const DAY = '(?:(?:sun|mon|tues|wednes|thurs|fri|satur)days?|sun|mon|tues?|wed|thu(?:rs?)?|fri|sat)'
const TIME = '(?:noon|midnight|\\d{1,2}(?:[:.]\\d\\d)?(?: ?[ap]m)?)'
const DATE = '(?:\\d{1,2}(?:st|nd|rd|th)|first day|last day)'
const AND = /, and |, ?| and /

const listOf = (item: string): string => `${item}(?:(?:${AND.source})${item})*`
const phrase = (source: string): RegExp => new RegExp(`^(?:${source})(?:,? |$)`)

interface Said {
  /** Cron's minute and hour. */
  times?: string[]
  /** Cron's day of the month, month and day of the week. */
  days?: string
}

function clockOf(time: string): { hour: number; minute: number } {
  const digits = own({ noon: '12:00', midnight: '0:00' }, time) ?? time
  const [, hours, minutes = 0, half] = /^(\d+)(?:[:.](\d+))? ?([ap])?/.exec(digits) ?? []
  const [hour, minute] = [Number(hours), Number(minutes)]
  if (minute > 59 || hour > (half ? 12 : 23) || (half && hour === 0)) throw new Refusal(`No clock shows ${time}.`)
  return { hour: half ? (hour % 12) + (half === 'p' ? 12 : 0) : hour, minute }
}

function timesOf(list: string): Said {
  const times = list.split(AND)
  const bare = /[ap]m/.test(list) && times.find((time) => /^([1-9]|1[0-2])([:.]\d\d)?$/.test(time))
  if (bare) throw new Refusal(`Say whether ${bare} is am or pm.`)
  const byMinute = Map.groupBy(times.map(clockOf), ({ minute }) => minute)
  return {
    times: Array.from(byMinute, ([minute, clocks]) => `${minute} ${ascending(clocks.map(({ hour }) => hour))}`),
  }
}

/** "At 11" may be before midnight or before noon. */
function nightsOf(list: string): Said {
  const bare = list.split(AND).find((time) => /^([6-9]|1[0-2])([:.]\d\d)?$/.test(time))
  if (bare) throw new Refusal(`Say whether ${bare} is am or pm.`)
  return { ...timesOf(list), days: '* * *' }
}

function ascending(numbers: number[]): string {
  return [...new Set(numbers)].sort((a, b) => a - b).join(',')
}

function intervalOf(amount: number, unit: string): Said {
  if (unit.startsWith('m') && amount >= 60 && amount % 60 === 0) return intervalOf(amount / 60, 'h')
  if (amount === 24 && unit.startsWith('h')) return { days: '* * *' }
  const [whole, span] = unit.startsWith('m') ? [60, 'an hour'] : [24, 'a day']
  const even = Array.from({ length: whole / 2 }, (_, index) => index + 1).filter((part) => whole % part === 0)
  if (!even.includes(amount))
    throw new Refusal(`Every ${amount} ${unit} does not divide ${span} evenly. Use ${oneOf(even.map(String))}.`)
  const step = amount === 1 ? '*' : `*/${amount}`
  return { times: [whole === 60 ? `${step} *` : `0 ${step}`] }
}

function weekdaysOf(list: string): Said {
  const days = list.split(AND).flatMap((range) => {
    const [first = 0, last = first] = (range.match(new RegExp(`\\b${DAY}\\b`, 'g')) ?? []).map((day) =>
      WEEK.indexOf(day.slice(0, 3)),
    )
    return Array.from({ length: ((last - first + 7) % 7) + 1 }, (_, index) => (first + index) % 7)
  })
  return { days: `* * ${ascending(days)}` }
}

function datesOf(list: string): Said {
  const dates = list.split(AND).map((date) => own({ 'first day': '1', 'last day': 'L' }, date) ?? date.slice(0, -2))
  const stray = dates.find((date) => date !== 'L' && (Number(date) < 1 || Number(date) > 31))
  if (stray) throw new Refusal(`No month has a day ${stray}.`)
  return { days: `${[...new Set(dates)].join(',')} * *` }
}

const EVERY = '(?:every|each) '
const ON = `(?:on )?(?:${EVERY})?`
const NIGHTLY = `(?:nightly|${EVERY}night)`
const PHRASES: [RegExp, (...parts: string[]) => Said][] = [
  [phrase(`hourly|${EVERY}hour`), () => intervalOf(1, 'h')],
  [phrase(`${EVERY}minute`), () => intervalOf(1, 'm')],
  [phrase(`${EVERY}half (?:an )?hour`), () => intervalOf(30, 'm')],
  [phrase(`${EVERY}(\\d{1,4}) ?(minutes?|mins?|hours?|hrs?|h)`), (amount, unit) => intervalOf(Number(amount), unit)],
  [phrase(`daily|everyday|${EVERY}day`), () => ({ days: '* * *' })],
  [phrase(`${NIGHTLY} (?:at )?(${listOf(TIME)})`), nightsOf],
  [phrase(`${NIGHTLY}$`), () => ({ days: '* * *' })],
  [phrase(`${ON}weekdays?`), () => ({ days: '* * 1-5' })],
  [phrase(`${ON}weekends?`), () => ({ days: '* * 0,6' })],
  [phrase(`(?:(?:weekly|${EVERY}week) )?${ON}(${listOf(`${DAY}(?:(?: ?[-–] ?| to | through )${DAY})?`)})`), weekdaysOf],
  [phrase(`(?:monthly|${EVERY}month) on the (${listOf(DATE)})`), datesOf],
  [phrase(`(?:on )?the (${listOf(DATE)}) of (?:${EVERY}|the )month`), datesOf],
  [phrase(`(?:at )?(${listOf(TIME)})`), timesOf],
]

/** The cron expressions that together mean these words, which are in lower case with single spaces. */
export function cronsOfWords(words: string): string[] {
  const nicknamed = own(NICKNAMES, words.replace(/^@/, ''))
  if (nicknamed) return [nicknamed]

  const said: Said = {}
  let rest = words.replace(/([ap])\.m\.?/g, '$1m').replace(/\.$/, '')
  while (rest !== '') {
    const [pattern, read] = PHRASES.find(([known]) => known.test(rest)) ?? []
    const [whole, ...parts] = pattern?.exec(rest) ?? []
    if (!whole || !read) throw new Refusal(`"${excerpt(rest)}" is not understood. ${SCHEDULE_EXAMPLES}`)
    const more = read(...parts)
    if ((more.times && said.times) || (more.days && said.days))
      throw new Refusal(`"${whole.trim()}" says ${more.days ? 'on which days' : 'at what time'} a second time.`)
    Object.assign(said, more)
    rest = rest.slice(whole.length)
  }

  const { times, days } = said
  if (!times) throw new Refusal(`Say at what time, as in "${words} at ${words.includes('night') ? 2 : 9}:00".`)
  if (!days && !times[0]?.includes('*')) throw new Refusal(`Say on which days, as in "every day ${words}".`)
  return times.map((time) => `${time} ${days ?? '* * *'}`)
}
