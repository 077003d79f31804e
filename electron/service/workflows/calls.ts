import type { EDITING_CALLS } from '#shared/api/editing.ts'
import { stateLines } from '#shared/api/state.ts'
import type { Handlers } from '#shared/api.ts'
import { clipped } from '#shared/wording.ts'
import type { Service } from '../service.ts'
import { ExpressionPreviews } from './expression-previews.ts'
import { galleryCalls } from './gallery.ts'
import { unsavedBehind } from './unsaved.ts'

export function editingCalls(service: Service): Handlers<keyof typeof EDITING_CALLS> {
  const { runs, workflows } = service
  const previews = new ExpressionPreviews()
  return {
    ...galleryCalls(service),
    'runs.amount': ({ run, event }) => service.samples.amountAt(runs.row(run).key, event),
    'expressions.try': ({ run, expressionSite, field, value, evaluation }) =>
      previews.try(runs.read(run).run, expressionSite, field, value, evaluation),
    'expressions.contents': ({ run, expressionSite, path }) =>
      previews.contents(runs.read(run).run, expressionSite, path),
    'state.list': ({ workspace, name }) =>
      stateLines(service.states.show(workspace, { name }), (value) => clipped(JSON.stringify(value), 200)),
    'state.conversation': ({ workspace, name, key }) => service.states.conversation(workspace, { name }, key),
    'state.forget': ({ workspace, name, only }) => service.states.forget(workspace, { name }, only),
    'workflows.samples': ({ workspace, name, steps }) => service.samples.of(workspace, name, steps),
    'workflows.unsavedBehind': ({ workspace, name }) => unsavedBehind(service, workspace, name),
    'fields.read': ({ workspace, name }) => workflows.typed(workspace, name),
    'fields.keep': ({ workspace, name, typed }) => workflows.keepTyped(workspace, name, typed),
  }
}
