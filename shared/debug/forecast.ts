import { present } from '../errors.ts'
import { type GraphStep, graphOf } from '../flow/graph.ts'
import { titleOf } from '../flow/workflow.ts'
import type { Repeat, RunStart } from '../run/events.ts'
import { own } from '../value.ts'
import { counted } from '../wording.ts'
import { pairVersions } from './pairing.ts'
import type { Plan } from './plan.ts'
import { changedInputs, changesBetween, following, leadingTo } from './staleness.ts'
import type { TracedRun } from './traces.ts'

/** What going on from an earlier run will do, to be told before it starts. Steps are named by their titles. */
export interface Forecast {
  /** `items` is set where only some of a step's items are reused, and `inside` where it is steps that it calls. */
  reused: { title: string; items?: number; inside?: number }[]
  pinned: string[]
  /** Those that run if their links are taken. */
  toRun: string[]
  repeats: (Repeat & { title: string })[]
}

const MOST_EFFECTS_NAMED = 5

/** What the earlier run did and the new one does not reuse, with what that run in its turn never got to do again. */
export function repeatsOf(plan: Plan, { run }: TracedRun, start: RunStart): Repeat[] {
  const repeats = Array.from(plan.undone, ([step, effects]): Repeat => {
    const named = [...new Set(effects)]
    return { step, effects: named.slice(0, MOST_EFFECTS_NAMED), others: Math.max(0, named.length - MOST_EFFECTS_NAMED) }
  })
  const pairs = pairVersions(run.root.graph.workflow.nodes, present(start.workflows[start.workflow]).nodes)
  const older = new Map(run.start.repeats?.map((repeat) => [repeat.step, repeat]))
  for (const [step, then] of pairs) {
    const repeat = older.get(then)
    if (repeat && !plan.undone.has(step) && !plan.begins.has(step)) repeats.push({ ...repeat, step })
  }
  return repeats
}

export function forecastOf(plan: Plan, { run }: TracedRun, start: RunStart): Forecast {
  const graph = graphOf(present(start.workflows[start.workflow]))
  const { until, pins = {}, repeats = [] } = start
  const needed = until === undefined ? undefined : leadingTo(present(graph.byId.get(until)))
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
  const fresh = graph.steps.filter((node) => {
    const { phase, visit } = run.root.steps[before.get(node)?.index ?? -1] ?? {}
    // A step that was skipped stays so, unless something before it runs or its links have changed.
    const staysSkipped = phase === 'skipped' && !relinked.has(node)
    const wasLeftInARound = visit && !plan.begins.has(`${node.step.id}@${visit}`) && !own(pins, node.step.id)
    return relooped.has(node) || (!staysSkipped && (isUnplanned(node) || wasLeftInARound))
  })
  const { wholly, later } = following(fresh)
  const toRun = new Set([...fresh, ...wholly.values().filter(isUnplanned), ...later])

  const forecast: Forecast = { reused: [], pinned: [], toRun: [], repeats: [] }
  for (const node of graph.steps.filter((each) => needed?.has(each) ?? true)) {
    const { id, for_each } = node.step
    const [title, count, repeat] = [titleOf(node.step), parts.get(id)?.length, repeats.find(({ step }) => step === id)]
    if (own(pins, id)) {
      forecast.pinned.push(title)
      continue
    }
    if (plan.begins.has(id)) forecast.reused.push({ title })
    else if (count)
      forecast.reused.push({ title, [for_each && node.step.type !== 'workflow' ? 'items' : 'inside']: count })
    if (toRun.has(node) || repeat) forecast.toRun.push(title)
    if (repeat) forecast.repeats.push({ ...repeat, title })
  }
  return forecast
}

export function reusedText({ title, items, inside }: Forecast['reused'][number]): string {
  if (items) return `${counted(items, 'item')} of ${title}`
  return inside ? `${counted(inside, 'step')} inside ${title}` : title
}

export function effectsText({ effects, others }: Repeat): string {
  return `${effects.join(', ')}${others > 0 ? `, and ${counted(others, 'other')}` : ''}`
}
