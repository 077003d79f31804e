import { present, toStored } from '../errors.ts'
import { type GraphStep, graphOf, type Level, topOf } from '../flow/graph/graph.ts'
import type { EndStatus, EventBody, RunStart, StandIn } from '../run/events.ts'
import { membersOf, withGroupRuns } from '../run/queries.ts'
import type { Frame, StepRun } from '../run/state.ts'
import { readInputs } from '../schema/fields.ts'
import { asksAPerson, runsAnAgent, touchedBy } from '../steps/traits.ts'
import type { JsonObject } from '../value.ts'
import { conditionSignature } from './pairing.ts'
import { asItIs, type Changes, changedInputs, changesBetween } from './staleness.ts'
import { calledFrames, effectsDone, roundsOf, stepRunsOf, type Trace, type TracedRun, withInner } from './traces.ts'
import { type Course, hasFailure, type Standing, type Treatment, Treatments } from './treatments.ts'

/** What a new run takes from an earlier one. It is worked out before the run starts, and the same each time. */
export interface Plan {
  /** By path, the event that answers the order to begin a step or item, or to clear a called workflow. */
  begins: Map<string, EventBody>
  /** Items of an edited step, and steps in a changed group, which are reused only if their templates and their input come out as they did. */
  ifSame: Map<string, StepRun>
  /** By path, what a model had said to work that was then cut short. It stands if the prompt and the settings are the same. */
  replies: Map<string, Pick<StepRun, 'settings'> & Pick<Trace, 'replies'>>
  /** By path and link. */
  verdicts: Map<string, EventBody>
  /** What was done then and is not reused, under the ids of the run's own steps. */
  undone: Map<string, string[]>
}

export function verdictKey(path: string, link: number): string {
  return `${path} ${link}`
}

/** A step of today, with what is to become of it and where it stands. */
type Planned = Course & { node: GraphStep; standing: Standing }

/** An item that has been through a group's members, which are as they were. */
function isSettledItem(item: StepRun, { node, isChangedInside, isRetried }: Planned): boolean {
  return node.members !== undefined && item.phase === 'done' && !isChangedInside && !(isRetried && hasFailure(item))
}

/** A Reject that ended a run is asked about again. One that left its item out is that item's result. */
function endingStands(stepRun: StepRun, ends: EndStatus = 'done'): boolean {
  return ends === 'done' || withGroupRuns(stepRun).some(({ leftOut }) => leftOut === 'rejected')
}

/** What only works on the run costs nothing, and may read more than its settings and its input. */
function isWorkedOutAfresh({ node }: StepRun, treatment: Treatment): boolean {
  return treatment === 'ifSame' && touchedBy(node.step) === 'nothing'
}

/** By Stop, a limit or another step's failure, and so through no fault of what the model said. */
function wasCutShort({ phase, failure }: StepRun): boolean {
  return phase === 'stopped' || failure?.code === 'cost_limit_passed'
}

function pathsAround(path: string): string[] {
  return Array.from(path.matchAll(/[[/#]|$/g), ({ index }) => path.slice(0, index))
}

class Planner {
  readonly plan: Plan = {
    begins: new Map(),
    ifSame: new Map(),
    replies: new Map(),
    verdicts: new Map(),
    undone: new Map(),
  }
  readonly #earlier: TracedRun
  readonly #start: RunStart
  readonly #treatments: Treatments
  readonly #changes = new Map<string, Changes>()
  /** The paths of the steps whose work was undone, and of all that those lie in. */
  readonly #redone: Set<string>
  /** The step of the run's own workflow, and of no group, that is being planned. */
  #top = ''

  constructor(earlier: TracedRun, start: RunStart) {
    this.#earlier = earlier
    this.#start = start
    this.#redone = new Set(start.reuses?.redoes?.flatMap(pathsAround))
    this.#treatments = new Treatments(earlier.run.start, start)
  }

  /** `given` is today's inputs, of which one that was left empty may have a default now. */
  workflow(then: Frame, name: string, given: JsonObject, path: string, isKept: boolean): void {
    const graph = graphOf(present(this.#start.workflows[name]))
    const inputs = changedInputs(then.inputs, readInputs(graph.workflow.inputs ?? [], given).values)
    const key = [name, ...inputs].join('\n')
    const changes = this.#changes.get(key) ?? changesBetween(then.graph, graph, inputs)
    this.#changes.set(key, changes)
    this.#frame(then, graph.top, path, { name, changes, triesCaught: !isKept })
    for (const stepRun of changes.moved.size > 0 ? stepRunsOf(then) : []) {
      const node = changes.moved.get(stepRun.node)
      if (!node || stepRun.index !== undefined) continue
      if (!then.parent) this.#top = topOf(node).step.id
      this.#forgo(stepRun)
    }
  }

  #frame(then: Frame, level: Level, path: string, standing: Standing): void {
    const { changes } = standing
    const rounds = new Map(
      level.steps.flatMap((node) => {
        const old = changes.before.get(node)
        return old ? [[node, roundsOf(present(then.steps[old.index]))]] : []
      }),
    )
    const courseOf = this.#treatments.of(then, rounds, standing)
    for (const [node, stepRuns] of rounds) {
      if (!then.parent) this.#top = node.step.id
      for (const stepRun of stepRuns) {
        const here = `${path}${node.step.id}${stepRun.visit > 0 ? `@${stepRun.visit}` : ''}`
        const course = courseOf(node, stepRun)
        const { treatment } = course
        // What a stop cut short must not get further this time.
        if (standing.endsAsBefore && ['pending', 'stopped'].includes(stepRun.phase))
          this.plan.begins.set(here, { type: 'step.omitted', path: here })
        else this.#work(stepRun, here, treatment, { ...course, node, standing })
        const isSameResult = this.plan.begins.has(here) && (treatment !== 'finish' || !calledFrames(stepRun))
        if (isSameResult) this.#verdicts(stepRun, node, here, changes)
      }
    }
  }

  #work(stepRun: StepRun, path: string, treatment: Treatment, planned: Planned): void {
    const { begins, ifSame } = this.plan
    const { list, phase, settings, input } = stepRun
    const [calls, members] = [calledFrames(stepRun), membersOf(stepRun)]
    const { result, replies } = this.#earlier.traces.get(stepRun.path) ?? {}
    const isRedone = this.#redone.has(stepRun.path)
    const isKept = treatment === 'keep' && !isRedone && (phase === 'done' || stepRun.leftOut !== undefined)
    if (replies?.size && wasCutShort(stepRun) && treatment !== 'again' && !planned.asksAfresh)
      this.plan.replies.set(path, { settings, replies })
    if (treatment === 'again') this.#forgo(stepRun)
    else if (treatment === 'outdated') begins.set(path, this.#reused(stepRun, path, 'outdated'))
    else if (stepRun.passed) {
      if (treatment !== 'ifSame') begins.set(path, { type: 'step.passed', path })
    } else if (treatment === 'keep' && phase === 'failed' && !result)
      begins.set(path, this.#reused(stepRun, path, 'reused'))
    else if (list) {
      const { count, values: items, lead, shares } = list
      if (isKept) begins.set(path, { type: 'step.listed', path, count, items, lead, shares })
      for (const [index, item] of list.items.entries()) {
        const inner = isKept || treatment === 'ifSame' ? treatment : isSettledItem(item, planned) ? 'keep' : 'finish'
        this.#work(item, `${path}[${index}]`, index >= (planned.firstItem ?? count) ? 'again' : inner, planned)
      }
    } else if (members) {
      if (isKept) begins.set(path, { type: 'step.started', path, settings: present(settings), input })
      this.#frame(members, present(planned.node.members), `${path}/`, {
        ...planned.standing,
        triesCaught: planned.isRetried && !isKept,
        isInDoubt: treatment === 'ifSame',
        endsAsBefore: isKept && members.halted !== undefined && endingStands(stepRun, members.halted.status),
      })
    } else if (calls && treatment !== 'ifSame') {
      if (isKept) {
        begins.set(path, { type: 'step.started', path, settings: present(settings), input })
        begins.set(`${path}/`, { type: 'workflow.approved', path: `${path}/` })
      }
      const last = present(calls.at(-1))
      this.workflow(last, last.name, (settings?.inputs ?? {}) as JsonObject, `${path}/`, phase === 'done')
    } else if (
      result &&
      !calls &&
      !isRedone &&
      endingStands(stepRun, result.ends) &&
      !isWorkedOutAfresh(stepRun, treatment)
    ) {
      const reused = this.#reused(stepRun, path, 'reused')
      begins.set(path, reused)
      if (treatment !== 'ifSame') return
      ifSame.set(path, stepRun)
      if (reused.effects) this.#forgo(stepRun)
    } else this.#forgo(stepRun)
  }

  #effectsIn(stepRun: StepRun): string[] {
    const standing = (runNode: StepRun): string[] => {
      // An agent may have done more than save.
      const isTakenBack = this.#redone.has(runNode.path) && !runsAnAgent(runNode.node.step)
      return isTakenBack ? [] : effectsDone(runNode, this.#earlier)
    }
    return stepRun.list || stepRun.calls ? Array.from(withInner(stepRun)).flatMap(standing) : standing(stepRun)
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
    // What a Reject ends goes by today's links.
    const ends = asksAPerson(stepRun.node.step) ? undefined : result?.ends
    return {
      type: 'step.reused',
      path,
      standIn,
      settings: stepRun.settings,
      input: stepRun.input,
      ...(output ? { output, ends } : stepRun.failure && toStored(stepRun.failure)),
      ...(exchanges.length > 0 && { exchanges }),
      ...(effects.length > 0 && { effects }),
      ...(output && stepRun.keys && { keys: stepRun.keys }),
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
  planner.workflow(earlier.run.root, start.workflow, start.inputs, '', false)
  return planner.plan
}
