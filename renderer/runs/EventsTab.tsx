import type { ReactNode } from 'react'
import type { LogEntry } from '#shared/run/log.ts'
import { Message } from '../ui/Message.tsx'
import { clockTime } from '../ui/time.ts'
import { VirtualList } from '../ui/VirtualList.tsx'

/** Paths count items and rounds from 0, and people from 1. */
export function placeOf(path: string): string {
  return path
    .replace(/\/$/, '')
    .replace(/\[(\d+)\]/g, (_, index: string) => ` item ${Number(index) + 1}`)
    .replace(/@(\d+)/g, (_, visit: string) => ` round ${Number(visit) + 1}`)
}

/** The log grows in place, so `count` comes with it. */
export function EventsTab({ log, count }: { log: readonly LogEntry[]; count: number }): ReactNode {
  return (
    <VirtualList label="Events of the run" count={count} rowHeight={24} followsEnd>
      {(index) => {
        const { at = 0, step, type = '', message } = log[index] ?? {}
        return (
          <div className="event-row">
            <span className="muted figures">{clockTime(at)}</span>
            <span className="mono one-line">{step && placeOf(step)}</span>
            <span
              className={type.endsWith('failed') ? 'one-line is-error' : 'one-line'}
              data-type={type}
              title={message}
            >
              <Message>{message}</Message>
            </span>
          </div>
        )
      }}
    </VirtualList>
  )
}
