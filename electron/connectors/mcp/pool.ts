import type { McpTool } from '#shared/api.ts'
import { withoutEffect } from '#shared/errors.ts'
import type { RunFiles } from '#shared/files/access.ts'
import type { Json, JsonObject, Value } from '#shared/value.ts'
import { clipped } from '#shared/wording.ts'
import { onClosing } from '../closing.ts'
import { admit, parseAddress, type WebCall } from '../http/guard.ts'
import { withMaskedErrors } from '../masking.ts'
import { asSent, hasLongInteger, withBounds } from './numbers.ts'
import { resultValue } from './result.ts'
import { McpSession, type McpTarget, type McpWork, SessionLost } from './session.ts'

const current = new Map<string, { config: string; session: McpSession }>()

/** Also those that have been replaced, and are finishing their calls. */
const open = new Set<McpSession>()

function sessionWith(target: McpTarget, call: WebCall): McpSession {
  const key = JSON.stringify([target.workspace, target.name])
  const config = JSON.stringify([target.server, 'url' in target.server && call.guard.web])
  const known = current.get(key)
  if (known?.config === config && known.session.isUsable) return known.session
  known?.session.retire()
  const session: McpSession = new McpSession(target, call, () => {
    open.delete(session)
    if (current.get(key)?.session === session) current.delete(key)
  })
  current.set(key, { config, session })
  open.add(session)
  return session
}

/** Afterwards the call's mask knows all that the server was given. */
async function onServer<T>(target: McpTarget, call: WebCall, work: McpWork<T>): Promise<T> {
  if ('url' in target.server) await admit(parseAddress(target.server.url), call.guard)
  const attempt = async (): Promise<T> => {
    call.signal.throwIfAborted()
    const session = sessionWith(target, call)
    session.mask.include(call.mask)
    try {
      return await session.use(work, call.signal)
    } finally {
      call.mask.include(session.mask)
    }
  }
  return attempt().catch((error: unknown) => (error instanceof SessionLost ? attempt() : Promise.reject(error)))
}

export function listMcpTools(target: McpTarget, call: WebCall): Promise<McpTool[]> {
  return withMaskedErrors(call, async () => {
    const { mask } = call
    const { tools } = await onServer(target, call, (client, options) =>
      client.listTools(undefined, { ...options, cacheMode: 'refresh' }),
    )
    return tools.map((tool) => ({
      name: mask.text(tool.name),
      title: mask.text(tool.title ?? tool.annotations?.title ?? tool.name),
      description: mask.text(tool.description ?? ''),
      inputSchema: mask.json(withBounds(tool.inputSchema as Json)),
      outputSchema: mask.json(withBounds((tool.outputSchema ?? null) as Json)),
    }))
  })
}

export function callMcpTool(
  target: McpTarget,
  tool: string,
  args: JsonObject,
  call: WebCall & { files: RunFiles },
): Promise<Value> {
  return withMaskedErrors(call, async () => {
    const tools = hasLongInteger(args)
      ? await listMcpTools(target, call).catch((error: unknown) => Promise.reject(withoutEffect(error)))
      : []
    const sent = asSent(args, tools.find(({ name }) => name === tool)?.inputSchema ?? null)
    const result = await onServer(target, call, (client, options) =>
      client.callTool({ name: tool, arguments: sent }, options),
    )
    const unmasked = await resultValue(result, call.files)
    const text = call.mask.text(unmasked.text)
    if (result.isError) {
      const said = text ? `: ${clipped(text, 2000)}` : '.'
      throw withoutEffect(new Error(`The tool "${tool}" of "${target.name}" failed${said}`))
    }
    return { text, data: call.mask.json(unmasked.data) }
  })
}

/** Ends every server, so that the process can exit. A later call starts its server again. */
export async function closeMcpServers(): Promise<void> {
  await Promise.all([...open].map((session) => session.close()))
}

onClosing(closeMcpServers)
