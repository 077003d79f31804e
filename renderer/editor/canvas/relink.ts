import { carryingEdits } from '#shared/flow/edit/carrying.ts'
import { dataAfter, type Edit } from '#shared/flow/edit/edits.ts'
import { edit, useEditor } from '../../core/editor-store.ts'
import { toastError } from '../../ui/toasts.tsx'

/** As `edit`, for a change of links. What they are to carry follows, and is undone with it. */
export function relink(edits: readonly Edit[], groupName?: string): boolean {
  const before = useEditor.getState().document?.data ?? {}
  try {
    return edit([...edits, ...carryingEdits(before, dataAfter(before, edits))], groupName)
  } catch (error) {
    toastError(error)
    return false
  }
}
