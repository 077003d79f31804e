import { onTestFinished, vi } from 'vitest'
import { NEVER } from './model.ts'

export interface Clock {
  pass(ms: number): void
  /** For a model that takes this long and still does not answer. */
  passAndHang(ms: number): Promise<never>
}

/** For the rest of the test `Date.now()` moves only when it is told to. Timers go on as usual. */
export function stopClock(): Clock {
  let now = Date.now()
  const spy = vi.spyOn(Date, 'now').mockImplementation(() => now)
  onTestFinished(() => spy.mockRestore())
  return {
    pass(ms) {
      now += ms
    },
    passAndHang(ms) {
      now += ms
      return NEVER
    },
  }
}
