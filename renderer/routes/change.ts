import { RouteEdits } from '#shared/routes/editing.ts'
import { boxOf, currentModel } from '../canvas/operations.ts'
import { edit } from '../editor/store.ts'

/** Makes one change to the routes, which is undone as one. Gives undefined if the file could not be changed. */
export function changeRoutes<T>(change: (routes: RouteEdits) => T, burstName?: string): T | undefined {
  const gathered = new RouteEdits(currentModel(), (step) => boxOf(step))
  const result = change(gathered)
  return edit(gathered.edits, burstName) ? result : undefined
}
