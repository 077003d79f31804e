import { createContext, use } from 'react'
import type { Model } from '#shared/flow/canvas/model.ts'
import { modelIn } from '../../core/editor-model.ts'
import { isEditable, useEditor } from '../../core/editor-store.ts'
import { type Marks, NO_MARKS } from '../../core/run-marks.ts'
import { useSelectedRun } from '../../core/selected-run.ts'

// Cards and links are drawn on the editor's canvas and on still ones. They learn which through these hooks.

export interface Still {
  model: Model
  /** Whether the selected run is drawn on it. */
  showsRun: boolean
  onPick?(key: string): void
}

export const StillContext = createContext<Still | undefined>(undefined)

/** Undefined on the editor's own canvas. */
export function useStill(): Still | undefined {
  return use(StillContext)
}

export function useCanEdit(): boolean {
  const still = useStill()
  return useEditor((editor) => !still && isEditable(editor))
}

export function useModel<T>(pick: (model: Model) => T): T {
  const still = useStill()
  return useEditor((editor) => pick(still?.model ?? modelIn(editor)))
}

export function useMarks<T>(pick: (marks: Marks) => T): T {
  const still = useStill()
  return useSelectedRun(({ marks }) => pick(still?.showsRun === false ? NO_MARKS : marks))
}
