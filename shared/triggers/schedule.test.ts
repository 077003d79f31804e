import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { Refusal } from '../errors.ts'
import { MOST_COUNTED, Schedule } from './schedule.ts'
import { offsetAt } from './zones.ts'

const at = Date.parse
const minutes = (times) => times.map((time) => new Date(time).toISOString().slice(0, 16))
const upcoming = (typed, zone, after, count) => minutes(new Schedule(typed, zone).upcoming(at(after), count))

describe('reading', () => {
  // From Friday 1 January 2027, 10:00.
  test.each([
    ['every weekday at 9:00', 'At 09:00, Monday through Friday', '01-04T09:00 01-05T09:00'],
    ['  Weekdays  at 8.30 A.M. ', 'At 08:30, Monday through Friday', '01-04T08:30 01-05T08:30'],
    ['at 5pm every day', 'At 17:00, every day', '01-01T17:00 01-02T17:00'],
    ['every night at 2', 'At 02:00, every day', '01-02T02:00 01-03T02:00'],
    ['nightly at 11pm', 'At 23:00, every day', '01-01T23:00 01-02T23:00'],
    ['daily at 12am', 'At 00:00, every day', '01-02T00:00 01-03T00:00'],
    ['every day at noon and 18:30', 'At 12:00, every day; At 18:30, every day', '01-01T12:00 01-01T18:30'],
    ['hourly', 'Every hour', '01-01T11:00 01-01T12:00'],
    ['@daily', 'At 00:00, every day', '01-02T00:00 01-03T00:00'],
    ['every 15 minutes', 'Every 15 minutes', '01-01T10:15 01-01T10:30'],
    ['every 6 hours on weekends', 'On the hour, every 6 hours, only on Sunday and Saturday', '01-02T00:00 01-02T06:00'],
    ['every Monday and Thursday at 7', 'At 07:00, only on Monday and Thursday', '01-04T07:00 01-07T07:00'],
    ['sat-mon at 6:15', 'At 06:15, only on Sunday, Monday, and Saturday', '01-02T06:15 01-03T06:15'],
    ['on the 15th of every month at 9:00', 'At 09:00, on day 15 of the month', '01-15T09:00 02-15T09:00'],
    ['every month on the last day at 23:00', 'At 23:00, on the last day of the month', '01-31T23:00 02-28T23:00'],
    ['0 6 * * 1', 'At 06:00, only on Monday', '01-04T06:00 01-11T06:00'],
    ['30 8 * feb mon-fri', 'At 08:30, Monday through Friday, only in February', '02-01T08:30 02-02T08:30'],
    ['0 6 * * 7', 'At 06:00, only on Sunday', '01-03T06:00 01-10T06:00'],
  ])('%s', (typed, reading, times) => {
    expect(new Schedule(typed, 'UTC').reading).toBe(reading)
    expect(upcoming(typed, 'UTC', '2027-01-01T10:00Z', 2)).toEqual(times.split(' ').map((time) => `2027-${time}`))
  })

  test.each([
    ['', 'Say when'],
    ['every other monday at 9:00', '"every other monday at 9:00" is not understood'],
    ['every weekday at 9:00 except holidays', '"except holidays" is not understood'],
    ['every day at 9:00 EST', '"est" is not understood'],
    ['every night at 11', 'whether 11 is am or pm'],
    ['each night', 'as in "each night at 2:00"'],
    ['every 2 days', 'is not understood'],
    ['every monday', 'Say at what time'],
    ['at 9:00', 'Say on which days'],
    ['every day at 25:00', 'No clock shows 25:00'],
    ['every day at 13pm', 'No clock shows 13pm'],
    ['every day at 3 and 5pm', 'whether 3 is am or pm'],
    ['every 7 minutes', 'does not divide an hour'],
    ['every 0 minutes', 'does not divide an hour'],
    ['every 24 hours', 'Say at what time'],
    ['every 5 hours', 'does not divide a day'],
    ['hourly at 9:00', 'a second time'],
    ['on the 32nd of every month at 9:00', 'No month has a day 32'],
    ['0 0 6 * * 1', 'this has 6 fields'],
    ['0 6 * *', 'this has 4 fields'],
    ['61 6 * * 1', 'not valid cron'],
    ['0 6 * * funday', 'not valid cron'],
    ['0 0 30 2 *', 'never comes'],
  ])('refuses "%s"', (typed, message) => {
    expect(() => new Schedule(typed)).toThrow(message)
  })

  test('any text gives times that go forward, or a refusal in a sentence', async () => {
    const words =
      'every each day weekday weekends monday fri - to and , at on the of month 1st 31st last noon 9 9:00 5pm 0 15 90 minutes hours hourly daily'
    const fields = '* * * * 0 1 2 5 7 12 29 31 60 */2 */0 1-5 5-1 1,2 1, L 5L 15W LW ? MON FEB 1#2 1#6 +1 - / 1-5/2 3/4'
    const from = (list, minLength, maxLength) =>
      fc.array(fc.constantFrom(...list.split(' ')), { minLength, maxLength }).map((parts) => parts.join(' '))
    const clock = fc.constantFrom('at 9:00', 'at 2:30', 'every 30 minutes', 'hourly')
    const texts = fc.oneof(
      fc.string({ unit: 'binary', maxLength: 300 }),
      from(words, 1, 60),
      fc.tuple(from(words, 0, 3), clock).map((parts) => parts.join(' ')),
      from(fields, 5, 5),
    )
    let read = 0
    const check = (typed, zone, after) => {
      let schedule
      try {
        schedule = new Schedule(typed, zone)
      } catch (error) {
        expect(error).toBeInstanceOf(Refusal)
        expect(error.message).toMatch(/^["A-Z].*\.$/s)
        expect(error.message).not.toMatch(/undefined|NaN|call stack/)
        return
      }
      read += 1
      const [first, second, third] = schedule.upcoming(after, 3)
      expect([after < first, first < second, second < third, first % 60_000]).toEqual([true, true, true, 0])
      expect(schedule.reading).not.toMatch(/undefined|NaN|^$/)
    }
    const zones = fc.constantFrom('UTC', 'Europe/London', 'Australia/Lord_Howe', 'America/Santiago')
    await fc.assert(fc.property(texts, zones, fc.integer({ min: at('2026-01-01'), max: at('2030-01-01') }), check), {
      seed: 8,
      numRuns: 2000,
    })
    expect(read).toBeGreaterThan(100)
  })
})

describe('clock changes', () => {
  // Berlin skips 02:00 to 03:00 on 28 March 2027, and repeats that hour on 31 October.
  test('a time that is skipped comes as the clocks change', () => {
    expect(upcoming('every day at 2:30', 'Europe/Berlin', '2027-03-26T12:00Z', 3)).toEqual([
      '2027-03-27T01:30',
      '2027-03-28T01:00',
      '2027-03-29T00:30',
    ])
  })

  test('a time that is repeated comes once, from wherever it is asked', () => {
    expect(upcoming('every day at 2:30', 'Europe/Berlin', '2027-10-30T12:00Z', 2)).toEqual([
      '2027-10-31T00:30',
      '2027-11-01T01:30',
    ])
    expect(upcoming('every day at 2:30', 'Europe/Berlin', '2027-10-31T01:10Z', 1)).toEqual(['2027-11-01T01:30'])
    expect(upcoming('30 2 31 10 *', 'Europe/Berlin', '2027-01-01T00:00Z', 1)).toEqual(['2027-10-31T00:30'])
  })

  test.each(['2027-03-27T22:00Z', '2027-10-30T22:00Z'])('an interval keeps its pace after %s', (from) => {
    const times = new Schedule('every 30 minutes', 'Europe/Berlin').upcoming(at(from), 12)
    expect(times).toEqual(times.map((_, index) => at(from) + (index + 1) * 1_800_000))
  })

  test.each([
    ['America/New_York', '1:30'],
    ['America/New_York', '2:00'],
    ['America/Santiago', '0:00'],
    ['America/Santiago', '23:30'],
    ['Australia/Lord_Howe', '2:15'],
  ])('in %s, every day of a year has one %s', (zone, time) => {
    const times = new Schedule(`every day at ${time}`, zone).upcoming(at('2027-01-01T12:00Z'), 365)
    const days = times.map((moment) => Math.floor((moment + offsetAt(moment, zone)) / 86_400_000))
    expect(days).toEqual(days.map((_, index) => days[0] + index))
  })
})

test('a year of missed minutes is not walked through, and still ends with the latest', () => {
  const times = new Schedule('every minute', 'UTC').between(at('2027-01-01T00:00Z'), at('2028-01-01T00:00:30Z'))
  expect([times.length, ...minutes([times[0], times.at(-1)])]).toEqual([
    MOST_COUNTED + 1,
    '2027-01-01T00:01',
    '2028-01-01T00:00',
  ])
})
