import { create } from 'zustand'
import type { RunUpdate } from '#shared/api/runs.ts'
import { hasEnded } from '#shared/run/events.ts'
import { type RunLog, readOn } from '#shared/run/log.ts'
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
  const runLog = now.id === id && now.runLog === known && readOn(known, events)
  if (!runLog) return
  useSelectedRun.setState({
    runLog,
    length: runLog.length,
    streams,
    marks: events.length > 0 ? marksOf(runLog.run, now.marks) : now.marks,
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

/** The step of the workflow itself that a path lies in: it may name an item, a round, or a step of a called workflow. */
export function stepIdOf(path: string): string {
  return path.split(/[@[#/]/, 1)[0] ?? ''
}
