import { isWithoutEffect } from '#shared/errors.ts'
import type { SaveOutcome } from '#shared/run/saves.ts'
import type { Json } from '#shared/value.ts'
import type { Records } from './records.ts'

/** The value of an intent whose outcome can be looked up, so that it need not survive a power cut itself. */
export const LOGGED = 'logged'

/** The times that one thing was begun in a try, which must not be done twice. They count from 1. */
export class Intents {
  readonly #records: Records
  readonly #name: string

  constructor(records: Records, name: string) {
    this.#records = records
    this.#name = name
  }

  nameOf(time: number, what: 'begun' | 'undone' = 'begun'): string {
    return this.#records.inThisTry(`${this.#name}:${what}:${time}`)
  }

  /** Has `settle` say what came of each earlier time that was cut off. Gives the next time, or none if one was done. */
  async next(
    settle: (time: number, value: Json) => Promise<Exclude<SaveOutcome, 'unknown'>>,
  ): Promise<number | undefined> {
    for (let time = 1; ; time += 1) {
      const value = this.#records.known(this.nameOf(time))
      if (value === undefined) return time
      if (this.#records.known(this.nameOf(time, 'undone')) === undefined && (await settle(time, value)) === 'done')
        return undefined
    }
  }

  async begin<T>(time: number, value: Json, work: () => Promise<T>): Promise<T> {
    this.#records.mark(this.nameOf(time), undefined, value)
    try {
      return await work()
    } catch (error) {
      if (isWithoutEffect(error)) this.#records.mark(this.nameOf(time, 'undone'))
      throw error
    }
  }
}
