import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import type { Fault } from '#shared/run/model-calls.ts'
import { Pace } from './pace.ts'

beforeEach(() => void vi.useFakeTimers())
afterEach(() => void vi.useRealTimers())

const NOT_STOPPED = new AbortController().signal
const after = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms))
const limited = (retryAt = 0): { value: { fault?: Fault } } => ({
  value: { fault: { kind: 'busy', message: '', retryAt, cause: { code: 'rate_limited', details: { provider: 'p' } } } },
})

/** Works through a list against a key that allows so many calls in each period, on a made-up clock. */
async function list({ items = 500, atOnce = 8, allowed, periodMs = 60_000, namesWait = false }) {
  const [pace, began, used] = [new Pace(), Date.now(), new Map()]
  const tally = { left: items, done: 0, refused: 0, ms: 0 }
  async function request() {
    const period = Math.floor((Date.now() - began) / periodMs)
    used.set(period, (used.get(period) ?? 0) + 1)
    const isRefused = used.get(period) > allowed
    await after(isRefused ? 50 : 1500)
    return isRefused ? limited(namesWait ? began + (period + 1) * periodMs : 0) : { value: {} }
  }
  async function work() {
    while (tally.left-- > 0) {
      let fault: Fault | undefined
      do {
        fault = (await pace.call(NOT_STOPPED, request)).value.fault
        tally[fault ? 'refused' : 'done'] += 1
      } while (fault?.isWaitedOut)
    }
    tally.ms = Date.now() - began
  }
  await Promise.all([vi.runAllTimersAsync(), ...Array.from({ length: atOnce }, work)])
  return tally
}

test.each([
  { allowed: 15, namesWait: true },
  { allowed: 15, namesWait: false },
  { allowed: 5, namesWait: false, atOnce: 50 },
  { allowed: 1, periodMs: 1000, atOnce: 50 },
  { allowed: 200, namesWait: true, atOnce: 50 },
])('500 items finish, in little more than the time that the key needs, and with few refusals: %j', async (key) => {
  const { done, refused, ms } = await list(key)
  expect(done).toBe(500)
  expect(refused).toBeLessThan(350)
  expect(ms).toBeLessThan(1.75 * (500 / key.allowed) * (key.periodMs ?? 60_000))
})

test('a key that is never answered is given up on in minutes', async () => {
  const { done, ms } = await list({ allowed: 0 })
  expect([done, ms < 4 * 60_000]).toEqual([0, true])
})

test('one refusal holds back the other calls, and Stop ends their wait', async () => {
  const [pace, stop, request] = [new Pace(), new AbortController(), vi.fn(async () => ({ value: {} }))]
  expect(
    (await pace.call(NOT_STOPPED, async () => limited(Date.now() + 30_000))).value.fault.isWaitedOut,
  ).toBeUndefined()
  const [stopped, held] = [pace.call(stop.signal, request), pace.call(NOT_STOPPED, request)]
  stop.abort(new Error('Stopped'))
  await expect(stopped).rejects.toThrow('Stopped')
  await vi.advanceTimersByTimeAsync(29_999)
  expect(request).not.toHaveBeenCalled()
  await Promise.all([held, vi.advanceTimersByTimeAsync(1)])
  expect(request).toHaveBeenCalledOnce()
})
