import type { McpTool } from '#shared/api.ts'
import type { StepContext } from '#shared/run/context.ts'
import { isObject, toText } from '#shared/value.ts'
import type { Tool } from '../../agents/tool-loop.ts'
import { describeServer } from '../../connectors/mcp/config.ts'
import { spelledOutIn } from '../../connectors/revealing.ts'
import { mcpCall, permittedServer } from '../mcp-call.ts'
import { prepareCall } from '../reaching.ts'
import { toolName } from './define.ts'

/** Listing starts the server, so it needs permission as a call does. */
async function listTools(context: StepContext, name: string): Promise<McpTool[]> {
  const { workspace } = context
  const server = await permittedServer(context, name)
  const { revealed, call, permitSecrets } = await prepareCall(context, server, spelledOutIn(server))
  if (!('url' in server)) await permitSecrets(`the server ${describeServer(server)}`)
  const { listMcpTools } = await import('../../connectors/mcp/pool.ts')
  return listMcpTools({ workspace, name, server: revealed }, call)
}

export async function mcpTools(context: StepContext, server: string): Promise<Tool[]> {
  const tools = await context.record(`tools:${server}`, () => listTools(context, server))
  return tools.map(({ name: tool, title, description, inputSchema }) => ({
    name: toolName(`mcp__${server}__${tool}`),
    description: description || title,
    parameters: { type: 'object', properties: {}, ...(isObject(inputSchema) && inputSchema) },
    async run(inner, input) {
      const { text, data } = await mcpCall(inner, { server, tool, arguments: input })
      return { text: text || toText(data ?? '') }
    },
  }))
}
