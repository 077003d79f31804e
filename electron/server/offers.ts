import { isError } from '#shared/flow/check/check.ts'
import { inputSchema } from '#shared/schema/input-schema.ts'
import type { JsonObject } from '#shared/value.ts'
import { problemText } from '../service/runs/starting.ts'
import { WorkspaceCheck } from '../service/workflows/checking.ts'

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
