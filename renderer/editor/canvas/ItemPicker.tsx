import { ChevronLeft, ChevronRight } from 'lucide-react'
import type { MouseEvent, ReactNode } from 'react'
import { grouped } from '#shared/wording.ts'
import { StatusGlyph } from '../../ui/StatusGlyph.tsx'
import { toastError } from '../../ui/toasts.tsx'
import { findItem, showNextFailure, stepThroughItems } from './items.tsx'
import { useMarks } from './still.ts'

/** Says which item of a repeated group is shown, and leads to the others. It stands on the frame and in the inspector. */
export function ItemPicker({ group, isOnFrame = false }: { group: string; isOnFrame?: boolean }): ReactNode {
  const mark = useMarks((marks) => marks.items.get(group))
  if (!mark) return null
  const { index, count, begun, failed, status, isLeftOut } = mark

  function button(run: (event: MouseEvent) => void): { type: 'button'; tabIndex?: number; onClick: typeof run } {
    return {
      type: 'button',
      tabIndex: isOnFrame ? -1 : undefined,
      onClick(event) {
        // A member that is selected stays so, to be compared from item to item.
        event.stopPropagation()
        run(event)
      },
    }
  }
  function find({ currentTarget }: MouseEvent): void {
    const { x, bottom: y } = currentTarget.getBoundingClientRect()
    findItem(group, { x, y }).catch(toastError)
  }

  // The arrows come first, so that they stay under the pointer while the words change.
  return (
    <div className={isOnFrame ? 'item-picker on-frame nodrag nopan' : 'item-picker'}>
      <button
        className="frame-button"
        aria-label="Previous item"
        disabled={index === 0}
        {...button(() => stepThroughItems(group, -1))}
      >
        <ChevronLeft />
      </button>
      <button
        className="frame-button"
        aria-label="Next item"
        disabled={index + 1 >= begun}
        {...button(() => stepThroughItems(group, 1))}
      >
        <ChevronRight />
      </button>
      <button className="item-name figures" title="Find an item" {...button(find)}>
        <StatusGlyph status={status} />
        <span className="one-line">
          Item {grouped(index + 1)} of {grouped(count)}
          {isLeftOut && <span className="muted"> · left out</span>}
        </span>
      </button>
      {failed > 0 && (
        <button
          className="item-failures is-error figures"
          title="Show the next that failed"
          {...button(() => showNextFailure(group))}
        >
          {grouped(failed)} failed
        </button>
      )}
    </div>
  )
}
