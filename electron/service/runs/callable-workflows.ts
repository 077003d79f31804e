import { runBy } from '#shared/agents/tools.ts'
import { isError } from '#shared/flow/check/check.ts'
import type { Step, Workflow } from '#shared/flow/file/workflow.ts'
import { runsAnAgent } from '#shared/steps/traits.ts'
import { type Json, toText } from '#shared/value.ts'
import { listAgentFiles } from '../../workspace/agent-files.ts'
import type { WorkspaceCheck } from '../workflows/checking.ts'

// A run keeps its own copy of the workflows that its agents have as tools, as it does of those that its steps call.

/** A step that names no agent gets whichever is active when it begins, so it may get any. */
export function mayCallWorkflows(workspace: string, workflows: readonly Workflow[]): boolean {
  const runsWorkflows = (tool: Json): boolean => runBy(toText(tool)) === 'workflows'
  const hasTool = ({ type, settings: { tools } }: Step): boolean =>
    runsAnAgent({ type }) && (!Array.isArray(tools) || tools.some(runsWorkflows))
  const steps = workflows.flatMap(({ nodes }) => nodes.filter(hasTool))
  if (steps.length === 0) return false
  if (steps.some(({ settings }) => settings.agent === undefined && settings.tools)) return true
  return listAgentFiles(workspace, 'agents').some(
    ({ name, values }) =>
      values.tools?.some(runsWorkflows) && steps.some(({ settings }) => (settings.agent ?? name) === name),
  )
}

/** One that calls a faulty workflow is faulty itself, so all that these call is among them. */
export async function runnableWorkflows(check: WorkspaceCheck): Promise<Record<string, Workflow>> {
  const all = await check.all()
  return Object.fromEntries(
    all.flatMap(({ name, workflow, problems }) => (workflow && !problems.some(isError) ? [[name, workflow]] : [])),
  )
}
