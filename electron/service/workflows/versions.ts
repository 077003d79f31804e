import { stringify } from 'yaml'
import type { RunWorkflow, VERSION_CALLS } from '#shared/api/versions.ts'
import type { Handlers } from '#shared/api.ts'
import { fileDataOf } from '#shared/flow/file/written.ts'
import { doesTheSame } from '#shared/flow/graph/outline.ts'
import { workflowOf } from '#shared/run/state.ts'
import { loadWorkflow, withCodesAsNumbers, workflowFile } from '../../workspace/workflow-files.ts'
import type { Service } from '../service.ts'

function workflowOfRun({ runs }: Service, id: string): RunWorkflow {
  const { start } = runs.read(id).run
  const then = workflowOf(start, start.workflow)
  const text = stringify(fileDataOf(then), { aliasDuplicateObjects: false })
  // A turn in a chat never had a file.
  if (start.history) return { text, since: 'same' }
  const now = loadWorkflow(start.file ?? workflowFile(start.workspace, runs.row(id).workflow))
  if ('fault' in now) return { text, since: 'gone' }
  const isSame = now.isWhole && (doesTheSame(then, now.workflow) || doesTheSame(then, withCodesAsNumbers(now)))
  return isSame ? { text: now.text, since: 'same' } : { text, since: 'changed' }
}

export function versionCalls(service: Service): Handlers<keyof typeof VERSION_CALLS> {
  return { 'runs.workflow': ({ run }) => workflowOfRun(service, run) }
}
