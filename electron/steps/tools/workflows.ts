import type { StepContext } from '#shared/run/context.ts'
import { fromToolArguments, toolSchema } from '#shared/schema/input-schema.ts'
import { toText } from '#shared/value.ts'
import type { Tool } from '../../agents/tool-loop.ts'
import { toolName, withoutNulls } from './define.ts'

/** Some providers refuse a request with over 128 tools, and the agent has others too. */
const MOST_OFFERED = 100

export const WORKFLOW_TOOL = 'workflow__'

export function workflowToolName(workflow: string): string {
  return toolName(WORKFLOW_TOOL + workflow)
}

export function workflowTools(context: StepContext): Tool[] {
  const offered = context.callableWorkflows()
  if (offered.length > MOST_OFFERED)
    context.note('workflows', 'warning', `Only the first ${MOST_OFFERED} of ${offered.length} workflows are its tools.`)
  return offered.slice(0, MOST_OFFERED).map(([name, { title, description, inputs: fields = [] }]) => ({
    name: workflowToolName(name),
    description: `Runs the workflow /${name}, and gives its output. ${description ?? title ?? ''}`.trim(),
    parameters: toolSchema(fields),
    async run(inner, given) {
      const { input, inputs } = fromToolArguments(fields, withoutNulls(given))
      const { text, data } = await inner.withInput(input).call('call', name, inputs)
      return { text: text || toText(data ?? '') }
    },
  }))
}
