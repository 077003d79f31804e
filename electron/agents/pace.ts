import type { Fault } from '#shared/run/model-calls.ts'

/** A provider that asks for longer is out of quota, and the run should say so rather than seem to hang. */
export const LONGEST_WAIT_MS = 10 * 60_000
/** Most limits are by the minute. One that refuses everything for twice as long will not pass by waiting. */
const PATIENCE_MS = 2 * 60_000
/** For all calls, where the provider names no wait. It doubles until a call is answered. */
const PAUSE_MS = { first: 500, longest: 15_000 }
/** Between the starts of calls. It doubles each time the limit is met anew, and each answer takes a little off. */
const GAP_MS = { first: 50, longest: 10_000, afterAnswer: 0.97 }

/** Slows all of this process's calls to one provider down together, from its first "too many requests". */
export class Pace {
  readonly #waiting = new Set<() => void>()
  #timer: NodeJS.Timeout | undefined
  #underWay = 0
  #gapMs = 0
  #pauseMs = 0
  #resumeAt = 0
  #startedAt = 0
  #slowedAt = Number.NEGATIVE_INFINITY
  #answeredAt = Number.NEGATIVE_INFINITY
  /** The first refusal since the last answer. */
  #refusedAt: number | undefined

  /**
   * Makes a call in its turn. A refusal comes back marked `isWaitedOut` where the limit is seen to be the work of
   * other calls, and so is no reason for this one to give up.
   */
  async call<T extends { value: { fault?: Fault } }>(signal: AbortSignal, make: () => Promise<T>): Promise<T> {
    await this.#turn(signal)
    const began = Date.now()
    this.#underWay += 1
    const result = await make().finally(() => {
      this.#underWay -= 1
    })
    const { fault } = result.value
    if (!fault) this.#answered()
    else if (fault.cause?.code === 'rate_limited' && this.#refused(began, fault.retryAt ?? 0)) fault.isWaitedOut = true
    return result
  }

  #turn(signal: AbortSignal): Promise<void> {
    signal.throwIfAborted()
    return new Promise((resolve, reject) => {
      const start = (): void => {
        signal.removeEventListener('abort', giveUp)
        resolve()
      }
      const giveUp = (): void => {
        this.#waiting.delete(start)
        this.#startDue()
        reject(signal.reason)
      }
      signal.addEventListener('abort', giveUp)
      this.#waiting.add(start)
      this.#startDue()
    })
  }

  #startDue(): void {
    clearTimeout(this.#timer)
    for (const start of this.#waiting) {
      const dueAt = this.#gapMs > 0 ? Math.max(this.#resumeAt, this.#startedAt + this.#gapMs) : this.#resumeAt
      if (dueAt > Date.now()) {
        this.#timer = setTimeout(() => this.#startDue(), dueAt - Date.now())
        return
      }
      this.#waiting.delete(start)
      this.#startedAt = Date.now()
      start()
    }
  }

  #answered(): void {
    this.#answeredAt = Date.now()
    this.#refusedAt = undefined
    this.#pauseMs = 0
    this.#gapMs = Math.floor(this.#gapMs * GAP_MS.afterAnswer)
  }

  /** Gives whether to wait it out. */
  #refused(began: number, retryAt: number): boolean {
    const now = Date.now()
    if (retryAt - now >= LONGEST_WAIT_MS) return false
    // A refusal long after the last has nothing to do with it.
    if (now - this.#resumeAt > PATIENCE_MS) this.#refusedAt = undefined
    // Calls that were under way together are one sign, not many.
    if (began > this.#slowedAt) {
      this.#slowedAt = now
      this.#pauseMs = Math.min(this.#pauseMs * 2 || PAUSE_MS.first, PAUSE_MS.longest)
      if (this.#refusedAt === undefined) this.#gapMs = Math.min(Math.max(this.#gapMs * 2, GAP_MS.first), GAP_MS.longest)
    }
    this.#refusedAt ??= now
    const isInVain = now - this.#refusedAt >= PATIENCE_MS
    if (isInVain) this.#pauseMs = 0
    this.#resumeAt = Math.max(this.#resumeAt, retryAt > now ? retryAt : now + this.#pauseMs)
    const hasCompany = this.#underWay + this.#waiting.size > 0 || this.#refusedAt - this.#answeredAt < PATIENCE_MS
    return hasCompany && !isInVain
  }
}

const paces = new Map<string, Pace>()

/** A provider is its name and its address: another name at the same address has another key. */
export function paceOf(provider: string, address: string | undefined): Pace {
  const pace = paces.get(`${provider} ${address}`) ?? new Pace()
  paces.set(`${provider} ${address}`, pace)
  return pace
}
