import type { CallToolResult, Tool } from '@modelcontextprotocol/server'
import { takesFiles } from '#shared/files/inputs.ts'
import { timestamp } from '#shared/moment.ts'
import { hasEnded } from '#shared/run/events.ts'
import type { Receipt } from '#shared/run/receipt.ts'
import { isRequired } from '#shared/schema/fields.ts'
import { toolSchema } from '#shared/schema/input-schema.ts'
import { runnableWorkflows } from '../service/runs/callable-workflows.ts'
import { WorkspaceCheck } from '../service/workflows/checking.ts'

/** No workflow's name has an underscore. There is no tool that answers, or a model could approve its own requests. */
export const GET_RUN = {
  name: 'get_run',
  title: 'Get a run',
  description: 'Gives the result of a workflow’s run that was left waiting, or says what it still waits for.',
  inputSchema: { type: 'object', properties: { run: { type: 'string' } }, required: ['run'] },
} satisfies Tool

/** A tool for each workflow that can run. A client has no way to hand in a file. */
export async function workflowTools(workspace: string): Promise<Tool[]> {
  const all = Object.entries(await runnableWorkflows(new WorkspaceCheck(workspace)))
  return all
    .filter(([, { inputs }]) => !inputs?.some((field) => takesFiles(field) && isRequired(field)))
    .map(([name, workflow]) => ({
      name,
      title: workflow.title,
      description: workflow.description ?? workflow.title ?? `Runs the workflow /${name}.`,
      inputSchema: { ...toolSchema(workflow.inputs ?? []), type: 'object' as const },
    }))
}

function waitingText({ run, tasks }: Receipt, wakeAt: number | undefined): string {
  return [
    `Run ${run} is waiting.`,
    ...tasks.map(({ id, title }) => `Task ${id} needs a person, who answers it in Stepwell: ${title}`),
    ...(wakeAt === undefined ? [] : [`It is due at ${timestamp(wakeAt)}.`]),
    `Call ${GET_RUN.name} later for its result.`,
  ].join('\n')
}

export function toolResult(receipt: Receipt, wakeAt: number | undefined): CallToolResult {
  const { run, status, output, data, error, tasks } = receipt
  const isFailure = hasEnded(status) && status !== 'done'
  const failure = [`Run ${run} ended as ${status}.`, error, output].filter(Boolean).join(' ')
  const text = isFailure ? failure : status === 'done' ? output : waitingText(receipt, wakeAt)
  return {
    content: [{ type: 'text', text }],
    structuredContent: { run, status, output, data, error, tasks },
    isError: isFailure,
  }
}
