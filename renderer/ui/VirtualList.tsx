import { useVirtualizer } from '@tanstack/react-virtual'
import { type ReactNode, useEffect, useRef } from 'react'
import { Scrolling } from './Scrolling.tsx'

interface VirtualListProps {
  label: string
  count: number
  rowHeight: number
  /** Stays at the end as rows are added, until the person scrolls away from it. */
  followsEnd?: boolean
  children(index: number): ReactNode
}

/** Draws only the rows that are in view. */
export function VirtualList({ label, count, rowHeight, followsEnd, children }: VirtualListProps): ReactNode {
  const scroller = useRef<HTMLElement>(null)
  const isAtEnd = useRef(true)
  const rows = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 6,
  })

  useEffect(() => {
    if (followsEnd && isAtEnd.current) scroller.current?.scrollTo({ top: count * rowHeight })
  }, [followsEnd, count, rowHeight])

  return (
    <Scrolling
      ref={scroller}
      className="virtual-list"
      aria-label={label}
      onScroll={({ currentTarget: { scrollTop, clientHeight, scrollHeight } }) => {
        isAtEnd.current = scrollTop + clientHeight >= scrollHeight - 2 * rowHeight
      }}
    >
      <ul style={{ height: rows.getTotalSize() }}>
        {rows.getVirtualItems().map(({ index, start }) => (
          <li key={index} style={{ height: rowHeight, top: start }}>
            {children(index)}
          </li>
        ))}
      </ul>
    </Scrolling>
  )
}
