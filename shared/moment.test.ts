import * as fc from 'fast-check'
import { afterEach, expect, test, vi } from 'vitest'
import { localDate, parseMoment, timestamp } from './moment.ts'

afterEach(() => vi.unstubAllEnvs())

test.each([
  ['2027-01-31T09:00Z', '2027-01-31T09:00:00.000Z'],
  ['2027-01-31t09:00:30.5+01:00', '2027-01-31T08:00:30.500Z'],
  ['2027-01-31 09:00', '2027-01-31T00:00:00.000Z'],
  ['2027-01-31', '2027-01-30T15:00:00.000Z'],
])('in Tokyo, %s is %s', (text, utc) => {
  vi.stubEnv('TZ', 'Asia/Tokyo')
  expect(timestamp(parseMoment(text))).toBe(utc)
  expect(localDate(parseMoment(text))).toBe('2027-01-31')
})

test.each(['', 'tomorrow', '01/02/2027', '2027-02-30', '2027-13-01', '2027-01-31T25:00'])('%j is no moment', (text) => {
  expect(parseMoment(text)).toBeUndefined()
})

test('a timestamp reads back', async () => {
  const readsBack = (moment) => {
    expect(parseMoment(timestamp(moment))).toBe(moment)
  }
  await fc.assert(fc.property(fc.integer({ min: 0, max: 2e14 }), readsBack), { seed: 1 })
})
