import { hash } from 'node:crypto'
import type { StepContext } from '#shared/run/context.ts'
import type { JsonObject } from '#shared/value.ts'
import { describeServer, findMcpServer, type McpServer } from '../connectors/mcp/config.ts'
import { spelledOutIn } from '../connectors/revealing.ts'
import type { Executor } from './executor.ts'
import { admitSite, prepareCall } from './reaching.ts'

/** Gives a server's entry, once a call of one of its tools is allowed. With no tool, that is the listing of them. */
export async function permittedServer(
  context: StepContext,
  name: string,
  tool = '',
  given?: JsonObject,
): Promise<McpServer> {
  const server = findMcpServer(context.workspace, name)
  await context.permit(
    { kind: 'mcp', target: `${name}:${tool}`, version: hash('sha256', JSON.stringify(server)) },
    async () => [
      { label: 'url' in server ? 'The server' : 'The command that starts the server', text: describeServer(server) },
      ...(given ? [{ label: 'Arguments', text: JSON.stringify(given, null, 2) }] : []),
    ],
  )
  return server
}

export const mcpCall: Executor<'mcp_call'> = async (context, { server: name, tool, arguments: given = {} }) => {
  const { workspace } = context
  const server = await permittedServer(context, name, tool, given)
  const mentions = [...context.secrets, ...spelledOutIn({ server })]
  const { revealed, call, permitSecrets } = await prepareCall(context, { server, arguments: given }, mentions)
  if ('url' in revealed.server) await admitSite({ url: revealed.server.url }, call)
  else await permitSecrets(`the server ${describeServer(server)}`)

  const { callMcpTool } = await import('../connectors/mcp/pool.ts')
  return context.recordOnce('call', `The tool ${tool} of ${name}`, () =>
    callMcpTool({ workspace, name, server: revealed.server }, tool, revealed.arguments, call),
  )
}
