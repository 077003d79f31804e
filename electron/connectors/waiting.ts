/** Gives up at once when the signal fires, whether or not the work notices. */
export function untilAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const giveUp = (): void => reject(signal.reason)
    if (signal.aborted) giveUp()
    else signal.addEventListener('abort', giveUp, { once: true })
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', giveUp))
  })
}

/** Work that several calls wait for. Stopping one call leaves it to the others; it ends when the last one goes. */
export class SharedWork<T> {
  readonly #ending = new AbortController()
  readonly #result: Promise<T>
  #state: 'running' | 'done' | 'failed' = 'running'
  #waiters = 0

  constructor(work: (signal: AbortSignal) => Promise<T>) {
    this.#result = work(this.#ending.signal)
    this.#result.then(
      () => {
        this.#state = 'done'
      },
      () => {
        this.#state = 'failed'
      },
    )
  }

  get hasFailed(): boolean {
    return this.#state === 'failed' || this.#ending.signal.aborted
  }

  async wait(signal: AbortSignal): Promise<T> {
    this.#waiters++
    try {
      return await untilAborted(this.#result, signal)
    } finally {
      if (--this.#waiters === 0 && this.#state === 'running') this.#ending.abort()
    }
  }
}
