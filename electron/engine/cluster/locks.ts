import { setTimeout as sleep } from 'node:timers/promises'
import { untilAborted } from '../../connectors/waiting.ts'
import type { Cluster } from './cluster.ts'
import type { Epoch } from './protocol.ts'
import type { Registers } from './registers.ts'
import { Turns } from './turns.ts'

const LOOK_AGAIN_MS = 150
const STARTED = 2

/** One try of one run's `drive`. */
export type Holder = Epoch & { run: string; activity: string; execution: string }
type Lock<T> = { holder: Holder | null; note?: T }

/** Locks across runners. One is held for as long as Temporal counts its holder's `drive` as alive, so none needs a clock. */
export class Locks {
  readonly #cluster: Cluster
  readonly #registers: Registers
  readonly #turns = new Turns()

  constructor(cluster: Cluster, registers: Registers) {
    this.#cluster = cluster
    this.#registers = registers
  }

  async #isAlive({ run, execution, activity, attempt }: Holder): Promise<boolean> {
    const found = await this.#cluster.describe(run)
    const pending = (found?.runId === execution && found.status.name === 'RUNNING' && found.raw.pendingActivities) || []
    return pending.some((one) => one.activityId === activity && one.attempt === attempt && one.state === STARTED)
  }

  /** `work` gets what the holder before it has noted, and may note something for the next. `lost` ends its run's `drive`. */
  hold<T, R>(
    name: string,
    holder: Holder,
    signal: AbortSignal,
    lost: AbortSignal,
    work: (noted: { note?: T }) => Promise<R>,
  ): Promise<R> {
    const isMine = (lock: Lock<T> | undefined): boolean => JSON.stringify(lock?.holder) === JSON.stringify(holder)
    const turn = this.#turns.take(name, async () => {
      const noted: { note?: T } = {}
      try {
        for (let isHeld = false; !isHeld; ) {
          await this.#registers.change<Lock<T>>(
            name,
            async (lock) => {
              isHeld = !lock?.holder || isMine(lock) || !(await this.#isAlive(lock.holder))
              noted.note = lock?.note
              return isHeld ? { ...lock, holder } : undefined
            },
            signal,
          )
          if (!isHeld) await sleep(Math.random() * 2 * LOOK_AGAIN_MS, undefined, { signal })
        }
        return await work(noted)
      } finally {
        await this.#registers
          .change<Lock<T>>(name, (lock) => (isMine(lock) ? { ...noted, holder: null } : undefined), lost)
          .catch(() => undefined)
      }
    })
    return untilAborted(turn, signal)
  }
}
