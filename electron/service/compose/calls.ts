import type { COMPOSE_CALLS, Progress } from '#shared/api/compose.ts'
import type { Handlers } from '#shared/api.ts'
import { Refusal } from '#shared/errors.ts'
import type { Service } from '../service.ts'
import { freeName } from './names.ts'
import type { Watcher } from './rounds.ts'

export function composeCalls({ workflows, addComposerSpend }: Service): Handlers<keyof typeof COMPOSE_CALLS> {
  const underWay = new Map<string, { controller: AbortController; progress: Progress | null }>()

  async function watched<T>(id: string, workspace: string, work: (watcher: Watcher) => Promise<T>): Promise<T> {
    const controller = new AbortController()
    underWay.set(id, { controller, progress: null })
    try {
      return await work({
        signal: controller.signal,
        onProgress: (progress) => underWay.set(id, { controller, progress }),
        onCost: (dollars) => addComposerSpend(workspace, dollars),
      })
    } finally {
      underWay.delete(id)
    }
  }

  return {
    'compose.workflow': ({ id, ...request }) =>
      watched(id, request.workspace, async (watcher) =>
        (await import('./workflow.ts')).composeWorkflow(workflows, request, watcher),
      ),
    'compose.form': ({ id, ...request }) =>
      watched(id, request.workspace, async (watcher) => (await import('./form.ts')).composeForm(request, watcher)),
    'compose.progress': ({ id }) => underWay.get(id)?.progress ?? null,
    'compose.cancel': ({ id }) => underWay.get(id)?.controller.abort(new Refusal('It was cancelled.')),
    'compose.keep': ({ workspace, name: wanted, text }) => {
      const name = freeName(workflows, workspace, wanted)
      workflows.keepDraft(workspace, name, { text, base: '' })
      return name
    },
  }
}
