import type { EDITING_CALLS } from '#shared/api/editing.ts'
import type { Handlers } from '#shared/api.ts'
import type { Service } from './service.ts'
import { Trials } from './trials.ts'

export function editingCalls({ runs, workflows }: Service): Handlers<keyof typeof EDITING_CALLS> {
  const trials = new Trials()
  return {
    'expressions.try': ({ run, standpoint, field, value, evaluation }) =>
      trials.try(runs.read(run).run, standpoint, field, value, evaluation),
    'expressions.contents': ({ run, standpoint, path }) => trials.contents(runs.read(run).run, standpoint, path),
    'fields.read': ({ workspace, name }) => workflows.typed(workspace, name),
    'fields.keep': ({ workspace, name, typed }) => workflows.keepTyped(workspace, name, typed),
  }
}
