import { useMemo } from 'react'
import { parseWorkflowFile } from '#shared/flow/file/parse.ts'
import { readWorkflow, type Workflow } from '#shared/flow/file/workflow.ts'
import { isObject } from '#shared/value.ts'
import { useCall } from '../core/api.ts'
import { useWorkspace } from '../core/location.ts'

export function workflowIn(text: string | null | undefined): Workflow | undefined {
  const data = text ? parseWorkflowFile(text).data : undefined
  return isObject(data) ? readWorkflow(data, () => undefined).workflow : undefined
}

/** A workflow as it is saved, which is what a trigger runs. Undefined until it is read, or if it cannot be. */
export function useSavedWorkflow(name = ''): Workflow | undefined {
  const text = useCall('workflows.read', { workspace: useWorkspace(), name }).data?.text
  return useMemo(() => workflowIn(text), [text])
}
