import { isError } from '#shared/flow/check.ts'
import { inputSchema } from '#shared/flow/input-schema.ts'
import type { JsonObject } from '#shared/value.ts'
import { WorkspaceCheck } from '../service/checking.ts'
import { problemText } from '../service/starting.ts'

export interface OfferedWorkflow {
  workflow: string
  title: string | null
  description: string | null
  /** The JSON Schema of its typed inputs. */
  inputs: JsonObject
  effects: string[]
  /** Why it cannot run. */
  errors: string[]
}

export async function offeredWorkflows(workspace: string): Promise<OfferedWorkflow[]> {
  return (await new WorkspaceCheck(workspace).all()).map(({ name, workflow, effects, problems }) => ({
    workflow: name,
    title: workflow?.title ?? null,
    description: workflow?.description ?? null,
    inputs: inputSchema(workflow?.inputs ?? []),
    effects,
    errors: problems.filter(isError).map(problemText),
  }))
}
