import { renamedWorkflow } from '#shared/flow/file/renamed.ts'
import { simpleForm } from '#shared/forms/form.ts'
import { nameNow } from '#shared/references.ts'
import type { Task } from '#shared/run/events.ts'
import { isOver } from '#shared/run/queries.ts'
import { type Frame, type Run, type RunNode, workflowOf } from '#shared/run/state.ts'
import type { Store } from '../../store/store.ts'
import { missingText } from '../../workspace/paths.ts'
import { loadWorkflow, stillDoes, workflowFile } from '../../workspace/workflow-files.ts'
import { newId } from '../execution/ids.ts'

/** A turn in a chat has no file, and a workflow that is only offered as a tool counts while it is being run. */
function workflowsInUse({ start, nodes, root }: Run): Set<string> {
  const isCall = (runNode: RunNode): runNode is Frame =>
    runNode.kind === 'frame' && runNode !== root && !isOver(runNode)
  const called = start.offered ? nodes.values().filter(isCall) : []
  return new Set([...(start.history ? [] : Object.keys(start.workflows)), ...Array.from(called, ({ name }) => name)])
}

/**
 * A workflow of this run that no longer does what it did at the start, unless someone has chosen to go on all the same.
 * `ownName` is what the run's own workflow is called today. A rename in the app is no change.
 */
export function changedWorkflow(store: Store, run: Run, ownName: string): string | undefined {
  const { start, asStarted } = run
  if (asStarted) return undefined
  const renames = store.renames.since(start)
  for (const nameThen of workflowsInUse(run)) {
    const isOwn = nameThen === start.workflow
    const name = isOwn ? ownName : nameNow('workflows', nameThen, renames)
    const now = loadWorkflow((isOwn && start.file) || workflowFile(start.workspace, name))
    if (!stillDoes(renamedWorkflow(workflowOf(start, nameThen), renames), now, start.until)) return name
  }
  return undefined
}

export function changeTask(workflow: string): Task {
  return {
    id: newId(),
    kind: 'changed',
    title: `/${workflow} has changed since this run started`,
    note: 'The run can go on with the workflow as it was then, or stop here. What it has done is kept either way.',
    details: [],
    form: simpleForm({ 'as-started': 'Go on as it started', stop: 'Stop the run' }),
  }
}

export function missingTask(workspace: string): Task {
  return {
    id: newId(),
    kind: 'missing',
    title: 'This run’s workspace is missing',
    note: `${missingText(workspace)} The run then goes on by itself.`,
    details: [],
    form: simpleForm({ retry: 'Look again', stop: 'Stop the run' }),
  }
}
