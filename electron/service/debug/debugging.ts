import type { RunComparison } from '#shared/api/debugging.ts'
import type { RunSummary } from '#shared/api.ts'
import { Comparer, type Difference, type Pair } from '#shared/debug/comparison.ts'
import type { Forecast } from '#shared/debug/forecast.ts'
import { filesOfPin, pinOf } from '#shared/debug/pinned-outputs.ts'
import type { Likeness } from '#shared/debug/pins.ts'
import type { TestResult } from '#shared/debug/test-file.ts'
import { withInner } from '#shared/debug/traces.ts'
import { present, Refusal } from '#shared/errors.ts'
import type { Engine } from '../../engine/local/engine.ts'
import type { Pins } from '../../store/pins.ts'
import { searchRuns } from '../../store/run-search.ts'
import type { Store } from '../../store/store.ts'
import type { Runs } from '../runs/runs.ts'
import { prepareRun, type RunRequest } from '../runs/starting.ts'
import { EndedRuns } from './ended-runs.ts'
import { withPins } from './pins.ts'
import { findStep, overtaken, prepareRerun, type RerunRequest } from './reruns.ts'
import { runTests, saveTest } from './tests.ts'

const MOST_RUNS_OFFERED = 200

/** Going on from earlier runs, pins, comparing runs, and tests. */
export class Debugging {
  readonly pins: Pins
  readonly #store: Store
  readonly #engine: Engine
  readonly #runs: Runs
  readonly #ended: EndedRuns

  constructor(store: Store, engine: Engine, runs: Runs) {
    this.pins = store.pins
    this.#store = store
    this.#engine = engine
    this.#runs = runs
    this.#ended = new EndedRuns(store, runs)
  }

  /** What going on would do, and the way to start exactly that, which gives the new run's id. `check` may refuse it, under the lock. */
  async prepare(request: RerunRequest): Promise<{ forecast: Forecast; start(check?: () => void): string }> {
    const { start, forecast, isOvertaken } = await prepareRerun(this.#store, this.#ended, request)
    return {
      forecast,
      start: (check) => {
        // A person may have taken a while to say yes.
        this.#engine.start({ ...start, at: Date.now() }, (create) =>
          this.#store.database.write(() => {
            check?.()
            if (isOvertaken()) throw overtaken()
            return create()
          }),
        )
        return start.run
      },
    }
  }

  /** A run from the canvas, with its pins. With `until` it goes no further than that step, and with `oneItem` tries that on the first item alone. */
  async tryOut(request: Omit<RunRequest, 'origin'>, until?: string, oneItem?: boolean): Promise<string> {
    const start = await prepareRun({ ...request, origin: 'canvas', until }, this.#store.runs)
    const last = until && findStep(until, present(start.workflows[start.workflow]))
    this.#engine.start(withPins(this.#store, start, last, oneItem))
    return start.run
  }

  pin(id: string, path: string, step: Likeness): void {
    const { workspace, workflow } = this.#runs.row(id)
    const stepRun = this.#runs.read(id).run.nodes.get(path)
    if (stepRun?.kind !== 'step' || !stepRun.output) throw new Refusal('That step has no output to pin. Run it first.')
    if (withInner(stepRun).some(({ isHeldBack }) => isHeldBack))
      throw new Refusal('A trial did not do that step, so it has no output of its own. Pin one from a real run.')
    const pin = pinOf(stepRun, stepRun.output)
    const { database, files } = this.#store
    database.write(() =>
      files.share(`run ${id}`, `pin ${this.pins.add(workspace, workflow, step, pin)}`, filesOfPin(pin)),
    )
  }

  comparable(id: string): RunSummary[] {
    const row = this.#runs.row(id)
    const latest = searchRuns(this.#store.database, row.workspace, { workflow: row.workflow }, MOST_RUNS_OFFERED)
    const ended = latest.filter(({ ended }) => ended).map((each) => this.#runs.summary(each))
    return ended.some(({ run }) => run === id) ? ended : [...ended, this.#runs.summary(row)]
  }

  #comparer([a, b]: Pair<string>): Comparer {
    return new Comparer(this.#ended.read(a).traced, this.#ended.read(b).traced)
  }

  compare(ids: Pair<string>): RunComparison {
    const comparer = this.#comparer(ids)
    const runs = ids.map((id) => this.#runs.summary(this.#runs.row(id))) as RunComparison['runs']
    return { runs, ...comparer.steps(), whole: comparer.differences(['', '']) }
  }

  differences(ids: Pair<string>, paths: Pair<string | null>): Difference[] {
    return this.#comparer(ids).differences(paths)
  }

  runTests(workspace: string, workflow: string): Promise<TestResult[]> {
    return runTests(this.#store, workspace, workflow)
  }

  saveTest(run: string, name?: string): Promise<TestResult> {
    return saveTest(this.#store, this.#ended, run, name)
  }
}
