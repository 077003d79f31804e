import { type EditorState, type Selection, useEditor } from '../core/editor-store.ts'

let ofNewStep: Selection | undefined

/** For a step that was just added and selected: what it lacks is asked for, and not yet held against it. */
export function markStepAsNew(): void {
  ofNewStep = useEditor.getState().selection
}

/** Any later selection ends it, such as the one by which a refused run shows its problem. */
export function isNewStepSelected({ selection }: EditorState): boolean {
  return selection === ofNewStep
}
