import { present } from '../errors.ts'
import type { Step } from '../flow/file/workflow.ts'
import { type Graph, graphOf, topOf } from '../flow/graph/graph.ts'
import { calledBy } from '../flow/graph/outline.ts'
import type { Repeat, RunStart } from '../run/events.ts'
import { withAncestors, workflowFrameOf } from '../run/queries.ts'
import { stepDefinitions } from '../steps/registry.ts'
import { changesOf, mayUseTools } from '../steps/traits.ts'
import { pairVersions } from './pairing.ts'
import type { Plan } from './plan.ts'
import { effectsDone, stepRunsOf, type TracedRun } from './traces.ts'

// What a run that goes on from another may do a second time.

/** `runs` names the other reruns that did it. */
export type RepeatIn = Repeat & { runs?: string[] }

const MOST_EFFECTS_NAMED = 5

/** Whether a step, as it is written, could change something in the world. */
export function mayHaveEffect(step: Step): boolean {
  const hasTools = mayUseTools(stepDefinitions[step.type], step.settings.tools)
  return hasTools || calledBy(step) !== undefined || changesOf(step).length > 0
}

/** Whether the plan has a result for a path, or for the list or call that it lies in. */
function isSettled({ begins, ifSame }: Plan, path: string): boolean {
  const around = Array.from(path.matchAll(/[[/]|$/g), ({ index }) => path.slice(0, index))
  return around.some((each) => /^step\.(reused|passed)$/.test(begins.get(each)?.type ?? '') && !ifSame.has(each))
}

/** What another rerun did itself and the plan has no result for, under the ids of today's steps. */
function doneBy(other: TracedRun, plan: Plan, now: Graph): [string, string[]][] {
  const { root } = other.run
  const heirs = new Map(
    Array.from(pairVersions(root.graph.workflow.nodes, now.workflow.nodes), ([id, then]) => [then, id]),
  )
  const done = Array.from(stepRunsOf(root)).flatMap((stepRun) => {
    // The steps of the run's own workflow that it is in, the innermost first.
    const around = [...withAncestors(stepRun)].flatMap((above) =>
      above.kind === 'step' && workflowFrameOf(above.frame) === root ? above.node.step.id : [],
    )
    const node = now.byId.get(heirs.get(around[0] ?? '') ?? '')
    const id = node && topOf(node).step.id
    if (id === undefined || stepRun.standIn || isSettled(plan, id + stepRun.path.slice(around.at(-1)?.length)))
      return []
    return effectsDone(stepRun, other).map((effect) => ({ id, effect }))
  })
  return Array.from(
    Map.groupBy(done, ({ id }) => id),
    ([id, effects]) => [id, effects.map(({ effect }) => effect)],
  )
}

/**
 * What the earlier run did and the new one does not reuse, what that run in its turn never got to do again, and what
 * the `others` did that went on from the same beginning.
 */
export function repeatsOf(plan: Plan, { run }: TracedRun, start: RunStart, others: Iterable<TracedRun>): RepeatIn[] {
  const graph = graphOf(present(start.workflows[start.workflow]))
  const found = new Map<string, { effects: Set<string>; unnamed: number; runs: string[] }>()
  function add(step: string, effects: string[], unnamed = 0, runs: string[] = []): void {
    if (effects.length === 0) return
    const known = found.get(step) ?? { effects: new Set<string>(), unnamed, runs: [] }
    found.set(step, { ...known, effects: known.effects.union(new Set(effects)), runs: [...known.runs, ...runs] })
  }

  for (const [step, effects] of plan.undone) add(step, effects)
  const older = new Map(run.start.repeats?.map((repeat) => [repeat.step, repeat]))
  for (const [id, then] of pairVersions(run.root.graph.workflow.nodes, graph.workflow.nodes)) {
    const [repeat, step] = [older.get(then), topOf(present(graph.byId.get(id))).step.id]
    if (repeat && !plan.undone.has(step) && !plan.begins.has(step)) add(step, repeat.effects, repeat.others)
  }
  for (const other of others)
    for (const [step, effects] of doneBy(other, plan, graph)) add(step, effects, 0, [other.run.start.run])

  return Array.from(found, ([step, { effects, unnamed, runs }]) => ({
    step,
    effects: [...effects].slice(0, MOST_EFFECTS_NAMED),
    others: Math.max(unnamed, effects.size - MOST_EFFECTS_NAMED),
    ...(runs.length > 0 && { runs }),
  }))
}
