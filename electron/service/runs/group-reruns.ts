import { setImmediate as nextTurn } from 'node:timers/promises'
import type { GoingOn } from '#shared/api/overview.ts'
import { warningsOf } from '#shared/debug/forecast.ts'
import { Refusal } from '#shared/errors.ts'
import type { Engine } from '../../engine/local/engine.ts'
import type { GroupId } from '../../store/activity.ts'
import type { Store } from '../../store/store.ts'
import type { Debugging } from '../debug/debugging.ts'
import { overtaken } from '../debug/reruns.ts'
import type { Runs } from './runs.ts'

/** Each is planned before the person is asked. The rest stay in their group for the next time. */
const MOST_AT_ONCE = 500
const UNDER_WAY_AT_ONCE = 10

const UNDONE = 'It was undone, and going on makes its saves again'

type Prepared = Awaited<ReturnType<Debugging['prepare']>>

/** Sees to a group of runs that went wrong for one cause. */
export class GroupReruns {
  readonly #store: Store
  readonly #engine: Engine
  readonly #runs: Runs
  readonly #debugging: Debugging

  constructor(store: Store, engine: Engine, runs: Runs, debugging: Debugging) {
    this.#store = store
    this.#engine = engine
    this.#runs = runs
    this.#debugging = debugging
  }

  dismiss(group: GroupId, newest: string): void {
    this.#store.activity.dismiss(group, this.#runs.row(newest).key)
  }

  /** Oldest first. */
  async forecast(group: GroupId): Promise<GoingOn[]> {
    const forecasts: GoingOn[] = []
    for (const { id } of this.#store.activity.inGroup(group).reverse().slice(0, MOST_AT_ONCE))
      forecasts.push(await this.#plan(id))
    return forecasts
  }

  /** Gives those that it left out. One that anybody has gone on from since is among them, so none is done twice. */
  async goOn(chosen: { run: string; agreed: string[] }[]): Promise<GoingOn[]> {
    const { database, activity } = this.#store
    const [started, leftOut]: [string[], GoingOn[]] = [[], []]
    for (const { run, agreed } of chosen) {
      while (started.filter((id) => this.#engine.isDriving(id)).length >= UNDER_WAY_AT_ONCE) await this.#runs.nextLook()
      if (!database.isOpen) break
      const outcome = await this.#plan(run, ({ start }, warnings) => {
        const refuseIfTakenUp = (): void => {
          if (activity.isTakenUp(run)) throw new Refusal('It has been gone on from already.')
        }
        refuseIfTakenUp()
        if (warnings.some((warning) => !agreed.includes(warning))) throw overtaken()
        started.push(start(refuseIfTakenUp))
      })
      if (outcome.refusal) leftOut.push(outcome)
    }
    return leftOut
  }

  /** These are real jobs, so the pins of someone who is editing the workflow have no part in them. */
  async #plan(run: string, act?: (prepared: Prepared, warnings: string[]) => void): Promise<GoingOn> {
    await nextTurn()
    const { subject } = this.#runs.summary(this.#runs.row(run))
    try {
      const prepared = await this.#debugging.prepare({ run, origin: 'canvas', withoutPins: true })
      const warnings = [...(this.#store.runs.undone(run) ? [UNDONE] : []), ...warningsOf(prepared.forecast)]
      act?.(prepared, warnings)
      return { run, subject, warnings }
    } catch (error) {
      if (!(error instanceof Refusal)) throw error
      return { run, subject, warnings: [], refusal: error.message }
    }
  }
}
