import { present } from '../errors.ts'
import { titleOf } from '../flow/file/workflow.ts'
import { type GraphStep, graphOf, stepsInside, topOf } from '../flow/graph/graph.ts'
import { calledBy } from '../flow/graph/outline.ts'
import type { RunStart } from '../run/events.ts'
import { own } from '../value.ts'
import { counted, listed } from '../wording.ts'
import type { Plan } from './plan.ts'
import { mayHaveEffect, type RepeatIn } from './repeats.ts'
import { changedInputs, changesBetween, following, leadingTo } from './staleness.ts'
import type { TracedRun } from './traces.ts'

/** What going on from an earlier run will do, to be told before it starts. Steps are named by their titles. */
export interface Forecast {
  /** `items` is set where only some of a step's items are reused, and `inside` where it is steps that it calls or holds. */
  reused: { title: string; items?: number; inside?: number }[]
  pinned: string[]
  /** Those that run if their links are taken. */
  toRun: string[]
  repeats: (RepeatIn & { title: string })[]
  /** Other reruns that have not ended, and may yet have the effects of this one. */
  underWay: string[]
  /** It goes on from a trial, and so is one. */
  trial?: true
}

/** What is known beside the plan. */
export interface Hazards {
  repeats: RepeatIn[]
  /** The other reruns that have not ended. */
  underWay: string[]
}

export function forecastOf(plan: Plan, { run }: TracedRun, start: RunStart, { repeats, underWay }: Hazards): Forecast {
  const graph = graphOf(present(start.workflows[start.workflow]))
  const { until, pins = {} } = start
  const needed = until === undefined ? undefined : leadingTo(topOf(present(graph.byId.get(until))))
  const parts = Map.groupBy(
    plan.begins.values().filter((event) => event.type === 'step.reused' && !plan.ifSame.has(event.path)),
    (event) => ('path' in event && /^[\w-]+(?=[[/])/.exec(event.path)?.[0]) || '',
  )
  const isUnplanned = ({ step: { id } }: GraphStep): boolean => !plan.begins.has(id) && !own(pins, id)
  const { before, relinked, relooped } = changesBetween(
    run.root.graph,
    graph,
    changedInputs(run.start.inputs, start.inputs),
  )
  const fresh = graph.top.steps.filter((node) => {
    const { phase, visit, leftOut } = run.root.steps[before.get(node)?.index ?? -1] ?? {}
    // A step that was skipped stays so, unless something before it runs or its links have changed.
    const staysSkipped = phase === 'skipped' && !leftOut && !relinked.has(node)
    const wasLeftInARound = visit && !plan.begins.has(`${node.step.id}@${visit}`) && !own(pins, node.step.id)
    return relooped.has(node) || (!staysSkipped && (isUnplanned(node) || wasLeftInARound))
  })
  const { wholly, later } = following(fresh)
  const toRun = new Set([...fresh, ...wholly.values().filter(isUnplanned), ...later])

  const forecast: Forecast = {
    reused: [],
    pinned: [],
    toRun: [],
    repeats: [],
    underWay: [],
    ...(start.trial && { trial: true }),
  }
  for (const node of graph.top.steps.filter((each) => needed?.has(each) ?? true)) {
    const { id, for_each } = node.step
    const [title, count, repeat] = [titleOf(node.step), parts.get(id)?.length, repeats.find(({ step }) => step === id)]
    if (own(pins, id)) {
      forecast.pinned.push(title)
      continue
    }
    for (const { step } of stepsInside(node)) if (own(pins, step.id)) forecast.pinned.push(titleOf(step))
    if (plan.begins.has(id)) forecast.reused.push({ title })
    else if (count)
      forecast.reused.push({
        title,
        [for_each && !node.members && calledBy(node.step) === undefined ? 'items' : 'inside']: count,
      })
    if (toRun.has(node) || repeat) forecast.toRun.push(title)
    if (repeat) forecast.repeats.push({ ...repeat, title })
    if (toRun.has(node) && [node, ...stepsInside(node)].some(({ step }) => mayHaveEffect(step)))
      forecast.underWay = underWay
  }
  return forecast
}

export function reusedText({ title, items, inside }: Forecast['reused'][number]): string {
  if (items) return `${counted(items, 'item')} of ${title}`
  return inside ? `${counted(inside, 'step')} inside ${title}` : title
}

export function effectsText({ effects, others }: RepeatIn): string {
  return `${effects.join(', ')}${others > 0 ? `, and ${counted(others, 'other')}` : ''}`
}

const MOST_RUNS_NAMED = 3

/** `, in run a1`, where it was other reruns that did it. */
export function doneInText({ runs = [] }: RepeatIn): string {
  return runs.length > 0 ? `, in ${runs.length > 1 ? 'runs' : 'run'} ${listed(runs.slice(-MOST_RUNS_NAMED))}` : ''
}

export function underWayText(run: string): string {
  return `Run ${run} goes on from the same run and has not ended, so both may do the same things.`
}

/** What a person has to agree to before it starts. */
export function warningsOf({ repeats, underWay }: Forecast): string[] {
  return [
    ...repeats.map((repeat) => `${repeat.title}: ${effectsText(repeat)}${doneInText(repeat)}`),
    ...underWay.map(underWayText),
  ]
}
