import { hash } from 'node:crypto'
import { refuseFiles } from '#shared/files/access.ts'
import { filesIn } from '#shared/files/record.ts'
import type { StepContext } from '#shared/run/context.ts'
import type { JsonObject } from '#shared/value.ts'
import { describeServer, findMcpServer } from '../connectors/mcp/config.ts'
import type { McpTarget } from '../connectors/mcp/session.ts'
import { serverSignIn } from '../connectors/mcp/sign-in.ts'
import { revealServer } from '../connectors/mcp/variables.ts'
import { reveal } from '../connectors/revealing.ts'
import type { Executor } from './executor.ts'
import { admitSite, callWith, type Reach } from './reaching.ts'
import { withSignIn } from './signing-in.ts'

/** Gives what a call of a server's tool needs, once all of it is allowed. With no tool, that is the listing of them. */
export async function reachServer(
  context: StepContext,
  name: string,
  tool = '',
  given?: JsonObject,
): Promise<Reach<{ target: McpTarget; args: JsonObject }>> {
  const server = findMcpServer(context.workspace, name)
  await context.permit(
    { kind: 'mcp', target: `${name}:${tool}`, version: hash('sha256', JSON.stringify(server)) },
    async () => [
      { label: 'url' in server ? 'The server' : 'The command that starts the server', text: describeServer(server) },
      ...(given ? [{ label: 'Arguments', text: JSON.stringify(given, null, 2) }] : []),
    ],
  )
  const asker = { workspace: context.workspace, settings: context.settings() }
  const entry = await revealServer(server, asker)
  const args = await reveal({ arguments: given ?? {} }, given ? context.secrets : [], asker)
  entry.mask.include(args.mask)
  const { workspace } = context
  const target = { workspace, name, server: entry.value, signIn: serverSignIn(workspace, name, server) }
  const reach = callWith(context, {
    value: { target, args: args.value.arguments },
    mask: entry.mask,
    usersOwn: [...new Set([...args.usersOwn, ...entry.usersOwn])],
  })
  if ('url' in entry.value) await admitSite({ url: entry.value.url }, reach.call)
  else await reach.permitSecrets(`the server ${describeServer(server)}`, `the server ${name}`)
  return reach
}

export const mcpCall: Executor<'mcp_call'> = async (context, { server: name, tool, arguments: given = {} }) => {
  refuseFiles(context.files, filesIn(given), 'cannot be an MCP tool’s argument. Save it, and give the tool its path.')
  const { revealed, call } = await reachServer(context, name, tool, given)
  const { callMcpTool } = await import('../connectors/mcp/pool.ts')
  return withSignIn(context, () =>
    context.recordOnce('call', `The tool ${tool} of ${name}`, () =>
      callMcpTool(revealed.target, tool, revealed.args, {
        ...call,
        files: context.files,
      }),
    ),
  )
}
