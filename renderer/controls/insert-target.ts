import { create } from 'zustand'
import type { KeyPath } from '#shared/value.ts'

// The chip fields that are shown, for Data to use, which puts what is clicked into one of them.

/** The type under which a dragged field carries its expression. */
export const DRAGGED_FIELD = 'application/x-stepwell-field'

export interface InsertTarget {
  element: HTMLElement
  path: KeyPath
  insert(source: string): void
}

export const useInsertTargets = create<{ shown: InsertTarget[]; lastFocused?: HTMLElement }>(() => ({ shown: [] }))

/** Gives the function that takes it off again. */
export function addInsertTarget(target: InsertTarget): () => void {
  useInsertTargets.setState(({ shown }) => ({ shown: [...shown, target] }))
  return () => useInsertTargets.setState(({ shown }) => ({ shown: shown.filter((other) => other !== target) }))
}

/** The one that last had the focus, or else the first that is not folded away. */
export function targetAmong({
  shown,
  lastFocused,
}: ReturnType<typeof useInsertTargets.getState>): InsertTarget | undefined {
  const open = shown.filter(({ element }) => !element.closest('details:not([open])'))
  const inOrder = (a: InsertTarget, b: InsertTarget): number =>
    a.element.compareDocumentPosition(b.element) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1
  return open.find(({ element }) => element === lastFocused) ?? open.sort(inOrder)[0]
}
