import type { KeptMessage, WorkflowState } from '#shared/api/state.ts'
import type { Drawing } from '#shared/debug/pins.ts'
import { Refusal } from '#shared/errors.ts'
import { suggestion } from '#shared/wording.ts'
import type { Store } from '../../store/store.ts'
import { loadWorkflow, workflowFile } from '../../workspace/workflow-files.ts'
import type { Target } from './checking.ts'

function drawingOf(workspace: string, { name, file }: Target): Drawing | undefined {
  const loaded = loadWorkflow(file ?? workflowFile(workspace, name))
  return 'fault' in loaded ? undefined : loaded.workflow
}

/** What workflows keep from one run to the next, for people to see and to clear. */
export class States {
  readonly #store: Store

  constructor(store: Store) {
    this.#store = store
  }

  show(workspace: string, target: Target): WorkflowState {
    return this.#store.states.show({ workspace, workflow: target.file ?? target.name }, () =>
      drawingOf(workspace, target),
    )
  }

  conversation(workspace: string, target: Target, key: string): KeptMessage[] {
    const kept = this.show(workspace, target).conversations.find(({ name }) => name === key)
    return ((kept?.value ?? []) as KeptMessage[]).map(({ role, content }) => ({ role, content }))
  }

  forget(workspace: string, target: Target, only?: { name: string; part?: keyof WorkflowState }): void {
    const { values, items, conversations } = this.show(workspace, target)
    const names = [...values, ...items, ...conversations].map(({ name }) => name)
    if (only && !names.includes(only.name))
      throw new Refusal(`/${target.name} keeps nothing called "${only.name}".${suggestion(only.name, names)}`)
    this.#store.states.forget(
      { workspace, workflow: target.file ?? target.name },
      () => drawingOf(workspace, target),
      only,
    )
  }
}
