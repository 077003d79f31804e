import { create } from 'zustand'
import type { RunUpdate } from '#shared/api/runs.ts'
import { hasEnded } from '#shared/run/events.ts'
import { type RunLog, readOn } from '#shared/run/log.ts'
import { call, inTurn, onChangeEvent } from './api.ts'
import { type Marks, marksOf, NO_MARKS } from './run-marks.ts'

interface ShownRun {
  id: string | undefined
  /** When it was last asked for. */
  chosenAt: number | undefined
  /** Folded in place. `length` is what changes when it does. */
  reading: RunLog | undefined
  length: number
  streams: Record<string, string>
  marks: Marks
  /** The path of the row that was picked in the panel. */
  picked: string | undefined
  /** Which side of a step the inspector shows. */
  inspects: 'settings' | 'run'
}

const NONE: ShownRun = {
  id: undefined,
  chosenAt: undefined,
  reading: undefined,
  length: 0,
  streams: {},
  marks: NO_MARKS,
  picked: undefined,
  inspects: 'settings',
}

/** The run in the panel and on the canvas. It is folded from the same events as the receipt. */
export const useShownRun = create<ShownRun>(() => NONE)

export async function fetchRunUpdate(run: string, after: number): Promise<RunUpdate> {
  return JSON.parse(await call('runs.follow', { run, after }))
}

const catchUp = inTurn(async () => {
  const { id, reading: known } = useShownRun.getState()
  if (!id || (known && hasEnded(known.run.status))) return
  const { events, hasMore, streams } = await fetchRunUpdate(id, known?.length ?? 0)
  const now = useShownRun.getState()
  const reading = now.id === id && now.reading === known && readOn(known, events)
  if (!reading) return
  useShownRun.setState({
    reading,
    length: reading.length,
    streams,
    marks: events.length > 0 ? marksOf(reading.run, now.marks) : now.marks,
  })
  if (hasMore) catchUp()
})

onChangeEvent(({ topic }) => (topic === 'runs' || topic === 'streams') && catchUp())

export function showRun(id: string | undefined): void {
  if (id !== useShownRun.getState().id) useShownRun.setState({ ...NONE, id, inspects: id ? 'run' : 'settings' })
  if (!id) return
  useShownRun.setState({ chosenAt: Date.now() })
  catchUp()
}

/** Draws again whenever the run moves on. */
export function useReading(): RunLog | undefined {
  useShownRun(({ length }) => length)
  return useShownRun(({ reading }) => reading)
}

export function canStop(): boolean {
  const { reading } = useShownRun.getState()
  return reading !== undefined && !hasEnded(reading.run.status)
}

export async function stopShownRun(): Promise<void> {
  const { id } = useShownRun.getState()
  if (id) await call('runs.stop', { run: id })
}

/** The step of the workflow itself that a path lies in: it may name an item, a round, or a step of a called workflow. */
export function stepIdOf(path: string): string {
  return path.split(/[@[#/]/, 1)[0] ?? ''
}
