import type { UnsavedFile } from '#shared/api/editing.ts'
import type { WorkflowFile } from '#shared/api.ts'
import type { Step } from '#shared/flow/file/workflow.ts'
import { outlineOf } from '#shared/flow/graph/outline.ts'
import { runsAnAgent, sourceFilesOf } from '#shared/steps/traits.ts'
import { standsFor } from '../../workspace/agent-faults.ts'
import { listAgentFiles } from '../../workspace/agent-files.ts'
import { activeAgent } from '../../workspace/settings.ts'
import { workflowOfText } from '../../workspace/workflow-files.ts'
import type { Service } from '../service.ts'
import { settingsOrDefaults } from './workspace-info.ts'

/** The agents, skills and rules that the steps name, and the rules and guardrails that hold without being named. */
function agentFilesOf(workspace: string, steps: Step[]): string[] {
  const modelSteps = steps.filter(runsAnAgent)
  if (modelSteps.length === 0) return []
  const active = activeAgent(settingsOrDefaults(), workspace)
  const named = new Set(modelSteps.flatMap((step) => sourceFilesOf(step, active).map((source) => source.join(' '))))
  return [
    ...(['agents', 'skills'] as const).flatMap((kind) =>
      listAgentFiles(workspace, kind).filter(({ name }) => named.has(`${kind} ${name}`)),
    ),
    ...listAgentFiles(workspace, 'rules').filter(
      (rule) => named.has(`rules ${rule.name}`) || standsFor(rule).length > 0,
    ),
    ...listAgentFiles(workspace, 'guardrails'),
  ].map((file) => file.path)
}

/** The check tells of a file that cannot be read. */
function readable(read: () => WorkflowFile): WorkflowFile {
  try {
    return read()
  } catch {
    return { text: null, draft: null }
  }
}

/** The other files with unsaved edits that a workflow would use, if it and they were saved. */
export function unsavedBehind({ workflows, agentFiles }: Service, workspace: string, start: string): UnsavedFile[] {
  const names = new Set([start])
  const steps: Step[] = []
  const unsaved: UnsavedFile[] = []
  for (const name of names) {
    const { text, draft } = readable(() => workflows.read(workspace, name))
    if (draft && name !== start) unsaved.push({ name, draft })
    const loaded = workflowOfText(draft?.text ?? text ?? '')
    if ('fault' in loaded) continue
    steps.push(...loaded.workflow.nodes)
    for (const called of outlineOf(loaded.workflow).calls) names.add(called)
  }
  const modules = steps
    .flatMap((step) => sourceFilesOf(step, undefined))
    .flatMap(([kind, name]) => (kind === 'module' ? name : []))
  for (const path of new Set([...agentFilesOf(workspace, steps), ...modules])) {
    const { draft } = readable(() => agentFiles.read(workspace, path))
    if (draft) unsaved.push({ path, draft })
  }
  return unsaved
}
