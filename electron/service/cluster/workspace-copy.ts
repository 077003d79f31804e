import type { RunStart } from '#shared/run/events.ts'
import { sourceFilesOf } from '#shared/steps/traits.ts'
import type { WorkspaceCopy } from '../../engine/cluster/drive.ts'
import { activeAgent, readSettings } from '../../workspace/settings.ts'
import { loadTrigger } from '../../workspace/trigger-files.ts'
import { loadWorkflow, stillDoes, workflowFile, workflowNames } from '../../workspace/workflow-files.ts'
import { hashSources } from '../workflows/source-files.ts'

function differences(
  folder: string,
  { workflows, offered, sources = {} }: RunStart,
): ReturnType<WorkspaceCopy['differences']> {
  const [names, here] = [workflowNames(folder), hashSources(folder, workflows) ?? {}]
  const active = activeAgent(readSettings(), folder)
  return Object.entries({ ...offered, ...workflows }).flatMap(([workflow, then]) => {
    if (!names.includes(workflow)) return { workflow, what: `it has no workflow /${workflow}` }
    if (!stillDoes(then, loadWorkflow(workflowFile(folder, workflow))))
      return { workflow, what: `the workflow /${workflow} is not the same` }
    return then.nodes.flatMap((step) => {
      const key = `${workflow}/${step.id}`
      if (sources[key] === here[key]) return []
      const files = sourceFilesOf(step, active).map(
        ([kind, ...name]) => `the ${kind.replace(/s$/, '')} ${name.join('/')}`,
      )
      return {
        workflow,
        what: `${files.join(' or ') || 'the agent'}, of the step "${step.id}" in /${workflow}, is not the same`,
      }
    })
  })
}

export function workspaceCopy(folder: string): WorkspaceCopy {
  return {
    folder,
    differences: (start) => differences(folder, start),
    rulesFor: ({ forWorker }) => (forWorker === undefined ? [] : loadTrigger(folder, forWorker).permissions),
  }
}
