import type { CSSProperties, ReactNode } from 'react'
import { formatDuration } from '#shared/duration.ts'
import type { RunLog } from '#shared/run/log.ts'
import { statusOf } from '#shared/run/queries.ts'
import type { RunNode } from '#shared/run/state.ts'
import { clockTime, useNow } from '../ui/time.ts'
import { scaleOf, waitsOf } from './time-line.ts'
import './time-line.css'

function useLine(runLog: RunLog): ReturnType<typeof scaleOf> & { end: number } {
  const { start, root, status } = runLog.run
  const now = useNow(status === 'running')
  const end = root.ended ?? now
  return { end, ...scaleOf(start.at, end, waitsOf(runLog).pauses) }
}

export function TimeAxis({ runLog }: { runLog: RunLog }): ReactNode {
  const { end, isSqueezed } = useLine(runLog)
  return (
    <span className="time-axis">
      <span>{clockTime(runLog.run.start.at)}</span>
      {isSqueezed && <span className="one-line">Long waits are drawn short</span>}
      <span>{clockTime(end)}</span>
    </span>
  )
}

/** When a part of the run was at work, and over that when it waited. */
export function TimeBar({ runLog, runNode }: { runLog: RunLog; runNode: RunNode }): ReactNode {
  const { end, place } = useLine(runLog)
  const { started, ended = end } = runNode
  if (started === undefined) return <span className="time-track" />
  const across = (from: number, to: number): CSSProperties => ({
    left: `${place(from) * 100}%`,
    width: `${(place(to) - place(from)) * 100}%`,
  })
  const { byPath, pauses } = waitsOf(runLog)
  const waits = (runNode.kind === 'frame' ? pauses : (byPath.get(runNode.path) ?? [])).map((span) => {
    const to = Math.min(span.to ?? ended, ended)
    return {
      ...span,
      to,
      text: `waited ${formatDuration(Math.max(0, to - span.from))}${span.what && ` for ${span.what}`}`,
    }
  })
  const offset = formatDuration(started - runLog.run.start.at)
  const text = [`Began after ${offset}`, ...waits.slice(0, 3).map((wait) => wait.text)].join(', ')
  return (
    <span className="time-track" role="img" aria-label={text} title={text}>
      <span className={`time-bar ${runNode.kind === 'step' ? statusOf(runNode) : ''}`} style={across(started, ended)} />
      {[...waits.entries()].map(([number, { from, to, isInner }]) => (
        <span key={number} className={isInner ? 'time-wait inner' : 'time-wait'} style={across(from, to)} />
      ))}
    </span>
  )
}
