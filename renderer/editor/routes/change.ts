import { RouteEdits } from '#shared/routes/editing.ts'
import { currentModel } from '../../core/editor-model.ts'
import { boxOf } from '../canvas/operations.ts'
import { relink } from '../canvas/relink.ts'

/** Makes one change to the routes, which is undone as one. Gives undefined if the file could not be changed. */
export function changeRoutes<T>(change: (routes: RouteEdits) => T, groupName?: string): T | undefined {
  const gathered = new RouteEdits(currentModel(), (step) => boxOf(step))
  const result = change(gathered)
  return relink(gathered.edits, groupName) ? result : undefined
}
