import { traceRenamed } from '#shared/debug/renamed-run.ts'
import type { TracedRun } from '#shared/debug/traces.ts'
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
  readonly #kept = new Map<string, { traced: TracedRun; renames: number }>()
  #forgetting: NodeJS.Timeout | undefined

  constructor(store: Store, runs: Runs) {
    this.#store = store
    this.#runs = runs
  }

  /** `workflow` is what its workflow is called today. */
  read(id: string): { traced: TracedRun; workflow: string } {
    const { key, status, workspace, workflow, started } = this.#runs.row(id)
    if (!hasEnded(status)) throw new Refusal(`Run ${id} is still ${status}. Let it end, or stop it, first.`)
    const kept = this.#kept.get(id)
    const renames = this.#store.renames.since({ workspace, at: started })
    const isCurrent = kept?.traced.run.start.workspace === workspace && kept.renames === renames.length
    const traced = isCurrent ? kept.traced : traceRenamed(this.#store.journals.read(key), renames)
    this.#kept.delete(id)
    this.#kept.set(id, { traced, renames: renames.length })
    for (const old of [...this.#kept.keys()].slice(0, -KEPT)) this.#kept.delete(old)
    clearTimeout(this.#forgetting)
    this.#forgetting = setTimeout(() => this.#kept.clear(), KEPT_MS).unref()
    return { traced, workflow }
  }
}
