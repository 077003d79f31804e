import { setImmediate } from 'node:timers/promises'
import { pairVersions, stepSignature } from '#shared/debug/pairing.ts'
import { placePins } from '#shared/debug/pins.ts'
import { withInner } from '#shared/debug/traces.ts'
import { readWorkflow, type Step, type Workflow } from '#shared/flow/file/workflow.ts'
import { filledFrom } from '#shared/flow/shapes/shapes.ts'
import { advance, replay } from '#shared/run/advance.ts'
import { type Amount, amountOf } from '#shared/run/amount.ts'
import type { Frame, StepRun } from '#shared/run/state.ts'
import { shapeOfSample } from '#shared/schema/sample.ts'
import { anyOf, type Shape } from '#shared/schema/shape.ts'
import { TRIGGER_SAMPLE } from '#shared/triggers/shape.ts'
import type { JsonObject } from '#shared/value.ts'
import type { Store } from '../../store/store.ts'
import type { TriggerId } from '../../store/triggers.ts'
import { loadTrigger, triggerNames } from '../../workspace/trigger-files.ts'
import { fileSamples } from './file-samples.ts'

const MOST_RUNS = 3
const MOST_TRIGGER_RUNS = 20
const MOST_EVENTS = 20_000
/** The window can neither draw nor take a key while the main process reads these. */
const EVENTS_AT_ONCE = 250

/** What each step of a run gave, with the step as it was then. */
type Seen = { steps: Step[]; shapes: Map<Step, Shape> }

function* stepRunsIn({ steps }: Frame): Generator<StepRun> {
  for (const stepRun of steps) {
    yield stepRun
    // The members of a group, as its first items had them.
    for (const holder of [stepRun, ...(stepRun.list?.items.slice(0, 20) ?? [])])
      for (const frame of holder.calls ?? []) if (frame.name === stepRun.frame.name) yield* stepRunsIn(frame)
  }
}

/** The shapes of what a workflow's steps give, for where no declaration tells. */
export class Samples {
  readonly #store: Store
  #runs = new Map<string, Seen>()
  #pins = new Map<string, Shape>()

  constructor(store: Store) {
    this.#store = store
  }

  /** Reads the one event, where folding the run would read all that it holds. */
  amountAt(run: number, place: number): Amount | null {
    const [event] = this.#store.journals.read(run, { from: place, limit: 1 })
    return (event?.type === 'step.done' || event?.type === 'step.reused') && event.output
      ? amountOf(event.output)
      : null
  }

  /** A pin comes first, then the file as it is now, and then the last run in which the step was as it is. */
  async of(workspace: string, name: string, file: JsonObject): Promise<Record<string, Shape>> {
    const { workflow } = readWorkflow(file, () => undefined)
    const files = await fileSamples(workspace, workflow)
    const ofRuns = await this.#ofRuns(workspace, name, workflow)
    return { ...ofRuns, ...files, ...this.#ofPins(workspace, name, workflow), ...this.#ofTriggers(workspace, name) }
  }

  /** What the workflow's workers give as `trigger`, filled in from the last run of each, or a request that was listened for. */
  #ofTriggers(workspace: string, workflow: string): Record<string, Shape> {
    const shapes = triggerNames(workspace).flatMap((name) => {
      const file = loadTrigger(workspace, name)
      const shape = file.workflow === workflow && file.source?.shape
      if (!shape) return []
      return filledFrom(shape, this.#lastTrigger({ workspace, name }))
    })
    return shapes.length > 0 ? { [TRIGGER_SAMPLE]: anyOf(shapes) } : {}
  }

  #lastTrigger(id: TriggerId): Shape | undefined {
    const { triggers, runs, journals, deliveries } = this.#store
    const row = triggers.find(id)
    const latest = row ? triggers.runs(row.key, MOST_TRIGGER_RUNS) : []
    const heard = deliveries.heard(id)
    // A run may have failed because what it was sent lacks the very fields that the steps read.
    const last = latest.find(({ run }) => runs.find(run)?.status !== 'failed') ?? (heard ? undefined : latest[0])
    if (heard && heard.time >= (last?.started ?? 0)) return heard.shape
    const run = last && runs.find(last.run)
    const [started] = run ? journals.read(run.key, { limit: 1 }) : []
    return started?.type === 'run.started' && started.trigger ? shapeOfSample(started.trigger) : heard?.shape
  }

  #ofPins(workspace: string, name: string, workflow: Workflow): Record<string, Shape> {
    const { pins } = this.#store
    const before = this.#pins
    this.#pins = new Map()
    const placed = Array.from(placePins(pins.list(workspace, name), workflow), ([{ key, at }, id]) => {
      const shape = before.get(`${key} ${at}`) ?? shapeOfSample(pins.output(key).data)
      this.#pins.set(`${key} ${at}`, shape)
      return [id, shape]
    })
    return Object.fromEntries(placed)
  }

  async #seenIn(key: number): Promise<Seen> {
    const { journals } = this.#store
    const run = replay(journals.read(key, { limit: 1 }))
    for (let from = 1; from < Math.min(journals.length(key), MOST_EVENTS); from += EVENTS_AT_ONCE) {
      await setImmediate()
      for (const event of journals.read(key, { from, limit: EVENTS_AT_ONCE })) advance(run, event)
    }
    const shapes = new Map<Step, Shape>()
    // What a trial held back has given its input.
    const isOwn = (stepRun: StepRun): boolean => !withInner(stepRun).some(({ isHeldBack }) => isHeldBack)
    for (const { node, output, passed } of stepRunsIn(run.root).filter((one) => !run.start.trial || isOwn(one)))
      if (output && !passed && !shapes.has(node.step)) shapes.set(node.step, shapeOfSample(output.data))
    return { steps: run.start.workflows[run.start.workflow]?.nodes ?? [], shapes }
  }

  async #ofRuns(workspace: string, name: string, { nodes }: Workflow): Promise<Record<string, Shape>> {
    const { runs, journals } = this.#store
    const before = this.#runs
    this.#runs = new Map()
    const samples = new Map<string, Shape>()
    const nameless = (step: Step): string => stepSignature(step, () => '')
    for (const { key, id, status } of runs.list(workspace, name, MOST_RUNS)) {
      if (status === 'running' || samples.size === nodes.length) continue
      const version = `${id} ${journals.length(key)}`
      const seen = before.get(version) ?? (await this.#seenIn(key))
      this.#runs.set(version, seen)
      await setImmediate()
      const [pairs, then] = [pairVersions(seen.steps, nodes), new Map(seen.steps.map((step) => [step.id, step]))]
      for (const step of nodes) {
        const old = then.get(pairs.get(step.id) ?? '')
        const shape = old && nameless(old) === nameless(step) && seen.shapes.get(old)
        if (shape && !samples.has(step.id)) samples.set(step.id, shape)
      }
    }
    return Object.fromEntries(samples)
  }
}
