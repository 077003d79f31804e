import { type TracedRun, traceRun } from '#shared/debug/traces.ts'
import { Refusal } from '#shared/errors.ts'
import { hasEnded } from '#shared/run/events.ts'
import type { Store } from '../../store/store.ts'
import type { Runs } from '../runs/runs.ts'

const KEPT = 2
const KEPT_MS = 60_000

/** Runs that have ended, read in full. The last two are kept a while, since they are asked about again and again. */
export class EndedRuns {
  readonly #store: Store
  readonly #runs: Runs
  readonly #kept = new Map<string, TracedRun>()
  #forgetting: NodeJS.Timeout | undefined

  constructor(store: Store, runs: Runs) {
    this.#store = store
    this.#runs = runs
  }

  /** `workflow` is what its workflow is called today. */
  read(id: string): { traced: TracedRun; workflow: string } {
    const { key, status, workspace, workflow } = this.#runs.row(id)
    if (!hasEnded(status)) throw new Refusal(`Run ${id} is still ${status}. Let it end, or stop it, first.`)
    const kept = this.#kept.get(id)
    const traced = kept?.run.start.workspace === workspace ? kept : traceRun(this.#store.journals.read(key))
    this.#kept.delete(id)
    this.#kept.set(id, traced)
    for (const old of [...this.#kept.keys()].slice(0, -KEPT)) this.#kept.delete(old)
    clearTimeout(this.#forgetting)
    this.#forgetting = setTimeout(() => this.#kept.clear(), KEPT_MS).unref()
    return { traced, workflow }
  }
}
