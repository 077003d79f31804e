import type { McpTool } from '#shared/api.ts'
import type { StepContext } from '#shared/run/context.ts'
import { isObject } from '#shared/value.ts'
import type { Tool } from '../../agents/tool-loop.ts'
import { resultText } from '../../connectors/mcp/result.ts'
import { mcpCall, reachServer } from '../mcp-call.ts'
import { withSignIn } from '../signing-in.ts'
import { toolName } from './define.ts'

/** Listing starts the server, so it needs permission as a call does. */
async function listTools(context: StepContext, name: string): Promise<McpTool[]> {
  const { revealed, call } = await reachServer(context, name)
  const { listMcpTools } = await import('../../connectors/mcp/pool.ts')
  return listMcpTools(revealed.target, call)
}

export async function mcpTools(context: StepContext, server: string): Promise<Tool[]> {
  const tools = await withSignIn(context, () => context.record(`tools:${server}`, () => listTools(context, server)))
  return tools.map(({ name: tool, title, description, inputSchema }) => ({
    name: toolName(`mcp__${server}__${tool}`),
    description: description || title,
    parameters: { type: 'object', properties: {}, ...(isObject(inputSchema) && inputSchema) },
    async run(inner, input) {
      return { text: resultText(await mcpCall(inner, { server, tool, arguments: input })) }
    },
  }))
}
