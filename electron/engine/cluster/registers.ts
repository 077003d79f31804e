import { setTimeout as sleep } from 'node:timers/promises'
import { codeOf, toFailure } from '#shared/errors.ts'
import { type Cluster, rejectionOf } from './cluster.ts'
import { type Parcel, REGISTER_WORKFLOW, type RegisterState } from './protocol.ts'
import { Turns } from './turns.ts'

const LONGEST_BACK_OFF_MS = 100
const TRY_AGAIN_MS = 500

/** Values that all the machines of a queue share, by name. Temporal orders the changes to each. */
export class Registers {
  readonly #cluster: Cluster
  readonly #turns = new Turns()

  constructor(cluster: Cluster) {
    this.#cluster = cluster
  }

  #idOf(name: string): string {
    return `${this.#cluster.queue}/${this.#cluster.folder.digest(name)}`
  }

  async #latest<T>(name: string): Promise<{ state?: RegisterState; value?: T }> {
    for (let missed: number | undefined; ; ) {
      const found = await this.#cluster.describe(this.#idOf(name))
      if (!found) return {}
      const state = (found.memo?.register as RegisterState | undefined) ?? { version: 0 }
      try {
        return {
          state,
          value: state.value === undefined ? undefined : await this.#cluster.folder.unseal<T>(state.value),
        }
      } catch (error) {
        // Its file goes as soon as a later version has taken its place.
        if (codeOf(error) !== 'ENOENT' || missed === state.version) throw error
        missed = state.version
      }
    }
  }

  /** While the server is away it waits, unless there is no signal to end that. */
  async patiently<T>(signal: AbortSignal | undefined, work: () => Promise<T>): Promise<T> {
    for (;;) {
      try {
        return await work()
      } catch (error) {
        if (!signal || toFailure(error).code !== 'cluster_unreachable') throw error
        await sleep(TRY_AGAIN_MS, undefined, { signal })
      }
    }
  }

  async get<T>(name: string, signal?: AbortSignal): Promise<T | undefined> {
    return (await this.patiently(signal, () => this.#latest<T>(name))).value
  }

  /**
   * Replaces the value by what `change` makes of it, which may be asked more than once, also after a swap that went
   * through unconfirmed. To leave the value as it is, `change` gives undefined.
   */
  change<T>(
    name: string,
    change: (before: T | undefined) => T | undefined | Promise<T | undefined>,
    signal?: AbortSignal,
  ): Promise<void> {
    const cluster = this.#cluster
    const id = this.#idOf(name)
    const attempt = async (): Promise<void> => {
      for (let refused: Parcel | undefined; ; ) {
        signal?.throwIfAborted()
        const { state, value: before } = await this.#latest<T>(name)
        // A swap whose reply was lost is refused when it is sent again, though it is the value now.
        if (refused !== state?.value) await cluster.folder.discard(refused)
        const after = await change(before)
        if (after === undefined || JSON.stringify(after) === JSON.stringify(before)) return
        const next = { version: (state?.version ?? 0) + 1, value: await cluster.folder.seal(after, 'state') }
        const isSwapped = state
          ? await cluster
              .call(({ workflow }) => workflow.getHandle(id).executeUpdate('swap', { args: [next] }))
              .then(
                () => true,
                (error: unknown) => (rejectionOf(error) === 'behind' ? false : Promise.reject(error)),
              )
          : await cluster.start(REGISTER_WORKFLOW, id, next, { register: next })
        if (isSwapped) return cluster.folder.discard(state?.value)
        refused = next.value
        await sleep(Math.random() * LONGEST_BACK_OFF_MS)
      }
    }
    return this.#turns.take(name, () => this.patiently(signal, attempt))
  }
}
