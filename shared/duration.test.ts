import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { formatDuration, parseDuration } from './duration.ts'

test.each([
  ['250ms', 250],
  ['1h30m', 5_400_000],
  [' 2 Hours ', 7_200_000],
  ['1.5d', 129_600_000],
  ['1 week, 1 minute and 5 secs', 604_865_000],
])('%j is %d ms', (text, ms) => {
  expect(parseDuration(text)).toBe(ms)
})

test.each(['', '30', '1h30', '-5s', '1,5h', '2 months', '1e3s', 'in 5s', '99999 weeks'])(
  '%j is no duration',
  (text) => {
    expect(parseDuration(text)).toBeUndefined()
  },
)

test.each([
  [40, '40 ms'],
  [999.6, '1 s'],
  [59_990, '1 min'],
  [125_000, '2 min 5 s'],
  [273_600_000, '3 d 4 h'],
])('%d ms is shown as %s', (ms, text) => {
  expect(formatDuration(ms)).toBe(text)
})

test('a duration that is shown reads back, to within its second unit', async () => {
  const readsBack = (ms) => {
    expect(Math.abs(parseDuration(formatDuration(ms)) - ms)).toBeLessThanOrEqual(ms / 20)
  }
  await fc.assert(fc.property(fc.nat(), readsBack), { seed: 1 })
})

test('any text gives whole milliseconds or nothing, however it is cased or spaced at its ends', async () => {
  const unit = fc.constantFrom(...'0159.,- \tsmhdwe٣', 'ms', 'min', ' and ', 'hours', '9'.repeat(400))
  const settles = (text) => {
    const ms = parseDuration(text)
    expect(ms === undefined || (Number.isSafeInteger(ms) && ms >= 0)).toBe(true)
    expect(parseDuration(` ${text.toUpperCase()}\r\n`)).toBe(ms)
  }
  await fc.assert(fc.property(fc.string({ unit, maxLength: 6 }), settles), { seed: 1, numRuns: 3000 })
})

test('a text of megabytes is refused as any other', () => {
  const texts = ['1'.repeat(2e6), `1${' '.repeat(2e6)}!`, `1s${' '.repeat(2e6)}!`, `${'0s '.repeat(500_000)}!`]
  expect(texts.map(parseDuration)).toEqual([undefined, undefined, undefined, undefined])
})
