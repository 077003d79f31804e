import { present, toStored } from '../errors.ts'
import { type GraphStep, graphOf } from '../flow/graph/graph.ts'
import { calledBy } from '../flow/graph/outline.ts'
import type { EventBody, RunStart, StandIn } from '../run/events.ts'
import type { Frame, StepRun } from '../run/state.ts'
import { readInputs } from '../schema/fields.ts'
import { isSame, type JsonObject, own } from '../value.ts'
import { conditionSignature } from './pairing.ts'
import { asItIs, type Changes, changedInputs, changesBetween, following, hasChanged, sourceOf } from './staleness.ts'
import { calledFrames, effectsDone, roundsOf, type TracedRun, withInner } from './traces.ts'

/** What a new run takes from an earlier one. It is worked out before the run starts, and the same each time. */
export interface Plan {
  /** By path, the event that answers the order to begin a step or item, or to clear a called workflow. */
  begins: Map<string, EventBody>
  /** Items of an edited step, which are reused only if their templates and their input come out as they did. */
  ifSame: Map<string, StepRun>
  /** By path and link. */
  verdicts: Map<string, EventBody>
  /** What was done then and is not reused, under the ids of the run's own steps. */
  undone: Map<string, string[]>
}

/** `keep` reuses failures too, `finish` only what was done, and `outdated` whatever has changed since. */
type Treatment = 'keep' | 'finish' | 'ifSame' | 'outdated' | 'again'

export function verdictKey(path: string, link: number): string {
  return `${path} ${link}`
}

function hasFailure({ phase, list }: StepRun): boolean {
  return phase === 'failed' || (list?.items.some((item) => item.phase === 'failed') ?? false)
}

function isCaught(node: GraphStep): boolean {
  return node.outgoing.some(({ link }) => link.error)
}

class Planner {
  readonly plan: Plan = { begins: new Map(), ifSame: new Map(), verdicts: new Map(), undone: new Map() }
  readonly #earlier: TracedRun
  readonly #start: RunStart
  readonly #changes = new Map<string, Changes>()
  readonly #changedCalls = new Map<string, boolean>()
  /** The step of the run's own workflow that is being planned. */
  #top = ''

  constructor(earlier: TracedRun, start: RunStart) {
    this.#earlier = earlier
    this.#start = start
  }

  /** `given` is today's inputs, of which one that was left empty may have a default now. */
  frame(then: Frame, name: string, given: JsonObject, path: string, isKept: boolean): void {
    const workflow = present(this.#start.workflows[name])
    const inputs = changedInputs(then.inputs, readInputs(workflow.inputs ?? [], given).values)
    const key = [name, ...inputs].join('\n')
    const changes = this.#changes.get(key) ?? changesBetween(then.graph, graphOf(workflow), inputs)
    this.#changes.set(key, changes)
    const rounds = new Map(
      Array.from(changes.before, ([node, old]) => [node, roundsOf(present(then.steps[old.index]))]),
    )
    const treat = this.#treatments(then, name, changes, rounds, isKept)
    for (const [node, stepRuns] of rounds) {
      if (!then.parent) this.#top = node.step.id
      for (const stepRun of stepRuns) {
        const here = `${path}${node.step.id}${stepRun.visit > 0 ? `@${stepRun.visit}` : ''}`
        const treatment = treat(node, stepRun)
        this.#work(stepRun, here, treatment)
        const isSameResult = this.plan.begins.has(here) && (treatment !== 'finish' || !calledFrames(stepRun))
        if (isSameResult) this.#verdicts(stepRun, node, here, changes)
      }
    }
  }

  #treatments(
    then: Frame,
    name: string,
    { edited, relinked, relooped }: Changes,
    rounds: Map<GraphStep, StepRun[]>,
    isKept: boolean,
  ): (node: GraphStep, stepRun: StepRun) => Treatment {
    const { reuses, pins = {} } = then.parent ? {} : this.#start
    const where = (holds: (stepRun: StepRun, node: GraphStep) => boolean): Set<GraphStep> =>
      new Set(rounds.keys().filter((node) => rounds.get(node)?.some((stepRun) => holds(stepRun, node))))

    const chosen = where((_, { step }) => step.id === reuses?.from)
    const fatal = where(({ phase }, node) => phase === 'failed' && !isCaught(node))
    // With no failure that ended it, "the failed step" is each one that a link or `keep_going` got past.
    const triesCaught = !isKept && fatal.size === 0 && reuses?.from === undefined && then.outcome?.status !== 'stopped'
    const retried = triesCaught ? where(hasFailure) : new Set<GraphStep>()
    const callsChanged = where((_, node) => this.#callsChanged(node))
    const unpinned = where(({ standIn }, { step }) => standIn === 'pinned' && !own(pins, step.id))
    const repinned = where(({ output }, { step }) => !isSame(own(pins, step.id) ?? output, output))
    // A list that failed for a fault in its script or agent goes on with the mended one, and keeps its finished items.
    const rewritten = where(
      ({ node: old, phase }, { step }) =>
        phase === 'done' &&
        !(step.id === reuses?.from && reuses.item !== undefined) &&
        sourceOf(this.#earlier.run.start, then.name, old.step.id) !== sourceOf(this.#start, name, step.id),
    ).difference(retried)
    const stale = where(({ standIn }) => standIn === 'outdated')
      .union(relinked)
      .union(unpinned)
      .union(rewritten)
    const { wholly, later } = following(
      [edited, stale, repinned, chosen, retried, callsChanged].flatMap((set) => [...set]),
    )
    const afterChosen = following(chosen).wholly

    const usually = (node: GraphStep, stepRun: StepRun): Treatment => {
      if (
        stale.has(node) ||
        wholly.has(node) ||
        (stepRun.visit > 0 && (later.has(node) || relooped.get(node) === 'way'))
      )
        return 'again'
      if (chosen.has(node) && stepRun.phase === 'done' && reuses?.item === undefined) return 'again'
      if (edited.has(node)) return stepRun.list && stepRun.node.step.type === node.step.type ? 'ifSame' : 'again'
      return [chosen, fatal, retried, callsChanged].some((set) => set.has(node)) ? 'finish' : 'keep'
    }
    return (node, stepRun) => {
      const treatment = repinned.has(node) ? 'again' : usually(node, stepRun)
      const isBeside = ![chosen, afterChosen, unpinned, repinned].some((set) => set.has(node))
      return reuses?.alone && treatment !== 'keep' && isBeside && stepRun.output ? 'outdated' : treatment
    }
  }

  #callsChanged({ step }: GraphStep): boolean {
    const name = calledBy(step)
    if (name === undefined) return false
    const changed = this.#changedCalls.get(name) ?? hasChanged(name, this.#earlier.run.start, this.#start)
    this.#changedCalls.set(name, changed)
    return changed
  }

  #work(stepRun: StepRun, path: string, treatment: Treatment): void {
    const { begins, ifSame } = this.plan
    const { list, phase } = stepRun
    const calls = calledFrames(stepRun)
    const result = this.#earlier.traces.get(stepRun.path)?.result
    const isKept = treatment === 'keep' && phase === 'done'
    if (treatment === 'again') this.#forgo(stepRun)
    else if (treatment === 'outdated') begins.set(path, this.#reused(stepRun, path, 'outdated'))
    else if (stepRun.passed) begins.set(path, { type: 'step.passed', path })
    else if (treatment === 'keep' && phase === 'failed' && !result)
      begins.set(path, this.#reused(stepRun, path, 'reused'))
    else if (list) {
      const { count, values: items, lead, shares } = list
      if (isKept) begins.set(path, { type: 'step.listed', path, count, items, lead, shares })
      const { from, item: first = list.count } = this.#start.reuses ?? {}
      const inner = isKept || treatment === 'ifSame' ? treatment : 'finish'
      for (const [index, item] of list.items.entries())
        this.#work(item, `${path}[${index}]`, path === from && index >= first ? 'again' : inner)
    } else if (calls && treatment !== 'ifSame') {
      const { settings, input } = stepRun
      if (isKept) {
        begins.set(path, { type: 'step.started', path, settings: present(settings), input })
        begins.set(`${path}/`, { type: 'workflow.approved', path: `${path}/` })
      }
      const last = present(calls.at(-1))
      this.frame(last, last.name, (settings?.inputs ?? {}) as JsonObject, `${path}/`, phase === 'done')
    } else if (result && (result.ends ?? 'done') === 'done' && !calls) {
      const reused = this.#reused(stepRun, path, 'reused')
      begins.set(path, reused)
      if (treatment !== 'ifSame') return
      ifSame.set(path, stepRun)
      if (reused.effects) this.#forgo(stepRun)
    } else this.#forgo(stepRun)
  }

  #effectsIn(stepRun: StepRun): string[] {
    if (!stepRun.list && !stepRun.calls) return effectsDone(stepRun, this.#earlier)
    return Array.from(withInner(stepRun)).flatMap((runNode) => effectsDone(runNode, this.#earlier))
  }

  #forgo(stepRun: StepRun): void {
    const undone = this.plan.undone.get(this.#top) ?? []
    for (const effect of this.#effectsIn(stepRun)) undone.push(effect)
    if (undone.length > 0) this.plan.undone.set(this.#top, undone)
  }

  #reused(stepRun: StepRun, path: string, standIn: StandIn): Extract<EventBody, { type: 'step.reused' }> {
    const { result, exchanges = [] } = this.#earlier.traces.get(stepRun.path) ?? {}
    const effects = this.#effectsIn(stepRun)
    const output = result?.output ?? stepRun.output
    return {
      type: 'step.reused',
      path,
      standIn,
      settings: stepRun.settings,
      input: stepRun.input,
      ...(output ? { output, ends: result?.ends } : stepRun.failure && toStored(stepRun.failure)),
      ...(exchanges.length > 0 && { exchanges }),
      ...(effects.length > 0 && { effects }),
    }
  }

  /** A model is not asked again about the same output. Expressions cost nothing, and are worked out afresh. */
  #verdicts(stepRun: StepRun, node: GraphStep, path: string, { rename }: Changes): void {
    for (const { at: _, ...verdict } of this.#earlier.traces.get(stepRun.path)?.verdicts ?? []) {
      const old = stepRun.node.tests.find(({ index, link }) => index === verdict.link && link.if !== undefined)
      const link =
        old && node.tests.find((test) => conditionSignature(test, rename) === conditionSignature(old, asItIs))
      if (link) this.plan.verdicts.set(verdictKey(path, link.index), { ...verdict, path, link: link.index })
    }
  }
}

export function planRun(earlier: TracedRun, start: RunStart): Plan {
  const planner = new Planner(earlier, start)
  planner.frame(earlier.run.root, start.workflow, start.inputs, '', false)
  return planner.plan
}
