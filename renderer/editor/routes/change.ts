import { RouteEdits } from '#shared/routes/editing.ts'
import { currentModel } from '../../core/editor-model.ts'
import { useEditor } from '../../core/editor-store.ts'
import { offerGroup } from '../canvas/GroupOffer.tsx'
import { relink } from '../canvas/relink.ts'

/** Makes one change to the routes, which is undone as one. Gives undefined if the file could not be changed. */
export function changeRoutes<T>(change: (routes: RouteEdits) => T, groupName?: string): T | undefined {
  const before = currentModel()
  const gathered = new RouteEdits(before, useEditor.getState().layout)
  const result = change(gathered)
  if (!relink(gathered.edits, groupName)) return undefined
  offerGroup(before)
  return result
}
