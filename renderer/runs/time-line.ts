import type { LogEntry, RunLog } from '#shared/run/log.ts'

// When a run's steps waited, and where each moment lies along the timeline.

/** `to` is undefined while it lasts. */
export interface Span {
  from: number
  to: number | undefined
  what: string
  /** It is one of the step's items or called steps that waited. */
  isInner?: true
}

export interface Waits {
  byPath: Map<string, Span[]>
  /** When the run as a whole stood still. */
  pauses: Span[]
}

const WAITS_FOR: Partial<Record<LogEntry['type'], string>> = {
  'task.opened': 'a person',
  'timer.set': 'its timer',
  'try.failed': 'another try',
}
const MOST_SPANS = 100
/** Of the line, for all pauses together. A wait of days would otherwise squeeze the work to nothing. */
const PAUSES_SHARE = 0.3

const folded = new WeakMap<RunLog, Waits & { read: number; open: Map<string, Span[]> }>()

/** It reads only what the log has gained since the last time. */
export function waitsOf(runLog: RunLog): Waits {
  const waits = folded.get(runLog) ?? {
    byPath: new Map(),
    pauses: [] as Span[],
    read: 0,
    open: new Map<string, Span[]>(),
  }
  folded.set(runLog, waits)
  for (const { at, step, type } of runLog.log.slice(waits.read)) {
    const [path, what, pause] = [step ?? '', WAITS_FOR[type], waits.pauses.at(-1)]
    if (pause) pause.to ??= at
    if (type === 'run.waiting') waits.pauses.push({ from: at, to: undefined, what: '' })
    if (type.startsWith('run.')) continue
    for (const span of waits.open.get(path) ?? []) span.to = at
    waits.open.delete(path)
    if (!what) continue
    const holders = [...Array.from(path.matchAll(/[[/#]/g), ({ index }) => path.slice(0, index)), path]
    const spans = holders.map((holder): Span => {
      const span: Span = { from: at, to: undefined, what, ...(holder !== path && { isInner: true }) }
      const known = waits.byPath.get(holder) ?? []
      if (known.length < MOST_SPANS) waits.byPath.set(holder, [...known, span])
      return span
    })
    waits.open.set(path, spans)
  }
  waits.read = runLog.log.length
  return waits
}

/** Gives a moment's place from 0 to 1. `isSqueezed` says that the pauses are drawn shorter than they were. */
export function scaleOf(
  start: number,
  end: number,
  pauses: readonly Span[],
): { place(moment: number): number; isSqueezed: boolean } {
  const pausedBy = (moment: number): number =>
    pauses.reduce((sum, { from, to = end }) => sum + Math.max(0, Math.min(to, moment) - from), 0)
  const paused = pausedBy(end)
  const worked = Math.max(end - start - paused, 1)
  const drawn = Math.min(paused, (worked * PAUSES_SHARE) / (1 - PAUSES_SHARE))
  const cut = paused > 0 ? 1 - drawn / paused : 0
  return {
    place: (moment) => Math.min(1, (moment - start - pausedBy(moment) * cut) / (worked + drawn)),
    isSqueezed: cut > 0,
  }
}
