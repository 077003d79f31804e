import type { EDITING_CALLS } from '#shared/api/editing.ts'
import type { Handlers } from '#shared/api.ts'
import type { Service } from '../service.ts'
import { Trials } from './expression-previews.ts'
import { unsavedBehind } from './unsaved.ts'

export function editingCalls(service: Service): Handlers<keyof typeof EDITING_CALLS> {
  const { runs, workflows } = service
  const trials = new Trials()
  return {
    'expressions.try': ({ run, standpoint, field, value, evaluation }) =>
      trials.try(runs.read(run).run, standpoint, field, value, evaluation),
    'expressions.contents': ({ run, standpoint, path }) => trials.contents(runs.read(run).run, standpoint, path),
    'workflows.unsavedBehind': ({ workspace, name }) => unsavedBehind(service, workspace, name),
    'fields.read': ({ workspace, name }) => workflows.typed(workspace, name),
    'fields.keep': ({ workspace, name, typed }) => workflows.keepTyped(workspace, name, typed),
  }
}
