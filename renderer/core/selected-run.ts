import { create } from 'zustand'
import type { RunUpdate } from '#shared/api/runs.ts'
import type { GraphStep } from '#shared/flow/graph/graph.ts'
import { hasEnded } from '#shared/run/events.ts'
import { type RunLog, readOn } from '#shared/run/log.ts'
import { withAncestors, withGroupRuns, workflowFrameOf } from '#shared/run/queries.ts'
import type { Run, StepRun } from '#shared/run/state.ts'
import { noteOutputs } from './amounts.ts'
import { call, coalesced, onChangeEvent } from './api.ts'
import { type Marks, marksOf, NO_MARKS } from './run-marks.ts'

interface SelectedRun {
  id: string | undefined
  /** When it was last asked for. */
  chosenAt: number | undefined
  /** Folded in place. `length` is what changes when it does. */
  runLog: RunLog | undefined
  length: number
  streams: Record<string, string>
  marks: Marks
  /** The path of the row that was picked in the panel. */
  picked: string | undefined
  /** For repeated groups, by their ids, the item that their members show. */
  items: ReadonlyMap<string, number>
  /** Which side of a step the inspector shows. */
  inspects: 'settings' | 'run'
}

const NONE: SelectedRun = {
  id: undefined,
  chosenAt: undefined,
  runLog: undefined,
  length: 0,
  streams: {},
  marks: NO_MARKS,
  picked: undefined,
  items: new Map(),
  inspects: 'settings',
}

/** The run in the panel and on the canvas. It is folded from the same events as the receipt. */
export const useSelectedRun = create<SelectedRun>(() => NONE)

export async function fetchRunUpdate(run: string, after: number): Promise<RunUpdate> {
  return JSON.parse(await call('runs.follow', { run, after }))
}

const catchUp = coalesced(async () => {
  const { id, runLog: known } = useSelectedRun.getState()
  if (!id || (known && hasEnded(known.run.status))) return
  const { events, hasMore, streams } = await fetchRunUpdate(id, known?.length ?? 0)
  const now = useSelectedRun.getState()
  noteOutputs(id, events, known?.length ?? 0)
  const runLog = now.id === id && now.runLog === known && readOn(known, events)
  if (!runLog) return
  useSelectedRun.setState({
    runLog,
    length: runLog.length,
    streams,
    marks: events.length > 0 ? marksOf(runLog.run, now.marks, now.items) : now.marks,
  })
  if (hasMore) catchUp()
})

onChangeEvent(({ topic }) => (topic === 'runs' || topic === 'streams') && catchUp())

export function showRun(id: string | undefined): void {
  if (id !== useSelectedRun.getState().id) useSelectedRun.setState({ ...NONE, id, inspects: id ? 'run' : 'settings' })
  if (!id) return
  useSelectedRun.setState({ chosenAt: Date.now() })
  catchUp()
}

/** Draws again whenever the run moves on. */
export function useRunLog(): RunLog | undefined {
  useSelectedRun(({ length }) => length)
  return useSelectedRun(({ runLog }) => runLog)
}

export function canStop(): boolean {
  const { runLog } = useSelectedRun.getState()
  return runLog !== undefined && !hasEnded(runLog.run.status)
}

export async function stopSelectedRun(): Promise<void> {
  const { id } = useSelectedRun.getState()
  if (id) await call('runs.stop', { run: id })
}

/** The step, item or round at a path. One that the run has not reached is known only to its frame. */
export function stepRunAt({ nodes, root }: Run, path: string | undefined): StepRun | undefined {
  if (path === undefined) return undefined
  const [known, holder] = [nodes.get(path), nodes.get(path.replace(/(#[^/]*)?\/[^/]*$/, ''))]
  if (known) return known.kind === 'step' ? known : undefined
  const frames = holder?.kind === 'step' ? (holder.calls ?? []) : [root]
  return frames.flatMap(({ steps }) => steps).find((stepRun) => stepRun.path === path)
}

/** The step or item itself, or else the one of the run's own workflow that has called the workflow that it lies in. */
export function ownStepOf(stepRun: StepRun): StepRun {
  const own = withAncestors(stepRun).find((above) => above.kind === 'step' && !workflowFrameOf(above.frame).parent)
  return own?.kind === 'step' ? own : stepRun
}

/** Picks a step, an item or a round. The groups around it then show the items that it lies in. */
export function pickStepRun(stepRun: StepRun): void {
  const { runLog, marks, items: before } = useSelectedRun.getState()
  const own = ownStepOf(stepRun)
  const items = new Map(before)
  for (const { node, index } of withGroupRuns(own).reverse()) {
    if (index === undefined || !node.members || items.get(node.step.id) === index) continue
    items.set(node.step.id, index)
    // Another item has other lists inside it.
    for (const inner of node.members.steps) forget(items, inner)
  }
  if (runLog) useSelectedRun.setState({ picked: stepRun.path, items, marks: marksOf(runLog.run, marks, items) })
}

function forget(items: Map<string, number>, { step, members }: GraphStep): void {
  items.delete(step.id)
  for (const inner of members?.steps ?? []) forget(items, inner)
}

export function pickPath(path: string | undefined): StepRun | undefined {
  const run = useSelectedRun.getState().runLog?.run
  const stepRun = run && stepRunAt(run, path)
  if (stepRun) pickStepRun(stepRun)
  else useSelectedRun.setState({ picked: undefined })
  return stepRun
}

/** Goes to another view of the same run, which then shows the same items. */
export async function keepingPick(go: () => Promise<void>): Promise<void> {
  const { id, picked, items } = useSelectedRun.getState()
  await go()
  const { id: now, runLog, marks } = useSelectedRun.getState()
  if (now === id) useSelectedRun.setState({ picked, items, marks: runLog ? marksOf(runLog.run, marks, items) : marks })
}
