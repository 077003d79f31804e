import { type Scene, sceneOf } from '#shared/flow/canvas/frames.ts'
import { type CanvasLink, type CanvasNote, type CanvasStep, type Model, modelOf } from '#shared/flow/canvas/model.ts'
import type { JsonObject } from '#shared/value.ts'
import { type EditorState, useEditor } from './editor-store.ts'

// The steps, links and notes of the open workflow, and which of them are selected.

const NO_DATA = {}

export function modelIn({ document }: Pick<EditorState, 'document'>): Model {
  return modelOf(document?.data ?? NO_DATA)
}

export function currentData(): JsonObject {
  return useEditor.getState().document?.data ?? NO_DATA
}

export function currentModel(): Model {
  return modelOf(currentData())
}

export function currentScene(): Scene {
  return sceneOf(currentModel(), useEditor.getState().layout)
}

export interface Selected {
  steps: CanvasStep[]
  links: CanvasLink[]
  notes: CanvasNote[]
  count: number
}

/** Leaves out what has gone since it was selected. */
export function selectedIn(editor: Pick<EditorState, 'document' | 'selection'> = useEditor.getState()): Selected {
  const [model, { selection }] = [modelIn(editor), editor]
  const among = <Part extends { key: string }>(parts: Part[], keys: readonly string[]): Part[] => {
    const wanted = new Set(keys)
    return wanted.size > 0 ? parts.filter(({ key }) => wanted.has(key)) : []
  }
  const steps = selection.steps.flatMap((key) => model.byKey.get(key) ?? [])
  const [links, notes] = [among(model.links, selection.links), among(model.notes, selection.notes)]
  return { steps, links, notes, count: steps.length + links.length + notes.length }
}

/** The selected step, if nothing else is selected. */
export function soleStep(): CanvasStep | undefined {
  const { steps, count } = selectedIn()
  return count === 1 ? steps[0] : undefined
}
