import type { Fault, Reply } from '#shared/run/model-calls.ts'
import { LONGEST_WAIT_MS } from './pace.ts'

/** Before the second and the third try of a call to a busy provider. */
const DELAYS_MS = [500, 1000]
/** So that a call that is always refused, while others are answered, comes to an end. */
const MOST_WAITS = 50

export const CUT_OFF: Reply = { text: '', ending: null, fault: { kind: 'failed', message: 'The call was cut off.' } }

/** The further tries of one call to a provider that is busy. */
export class BusyTries {
  readonly #delays: number[]
  #waits = 0

  /** Where the step has its own `retry`, that alone decides. */
  constructor(hasRetry: boolean) {
    this.#delays = hasRetry ? [] : [...DELAYS_MS]
  }

  /** How long to wait before another try. Undefined if there is to be none. */
  delayAfter({ kind, retryAt = 0, isWaitedOut }: Fault): number | undefined {
    if (isWaitedOut && ++this.#waits <= MOST_WAITS) return 0
    const delay = kind === 'busy' && retryAt - Date.now() < LONGEST_WAIT_MS ? this.#delays.shift() : undefined
    return delay && Math.max(delay, retryAt - Date.now())
  }
}
