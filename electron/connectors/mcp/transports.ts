import os from 'node:os'
import path from 'node:path'
import { isJSONRPCRequest, StreamableHTTPClientTransport } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { LIMITS } from '#shared/limits.ts'
import { guardedFetch } from '../http/fetch.ts'
import { parseAddress, type WebCall } from '../http/guard.ts'
import type { HttpServer, StdioServer } from './config.ts'

/** Besides the few that the SDK passes on, such as HOME and USER. */
const INHERITED = ['LANG', 'LC_ALL', 'TZ', 'TMPDIR']

/** An app started from the desktop lacks the folders that a shell's profile adds. */
function searchPath(): string {
  const usual = ['/opt/homebrew/bin', '/usr/local/bin', path.join(os.homedir(), '.local/bin')]
  return [process.env.PATH, ...(process.platform === 'win32' ? [] : usual)].filter(Boolean).join(path.delimiter)
}

export function stdioTransport({ command, args, env }: StdioServer, workspace: string): StdioClientTransport {
  const inherited = INHERITED.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : []))
  return new StdioClientTransport({
    command,
    args,
    env: { ...Object.fromEntries(inherited), PATH: searchPath(), ...env },
    cwd: workspace,
    stderr: 'pipe',
    maxBufferSize: LIMITS.outputBytes,
  })
}

/** The code of the error that stands in for an answer which can no longer come. */
export const STREAM_LOST = -32_099

const RECONNECTING = {
  initialReconnectionDelay: 200,
  reconnectionDelayGrowFactor: 2,
  maxReconnectionDelay: 2000,
  maxRetries: 3,
}

/** The SDK would leave a request waiting for ever when its stream ends with no answer. */
class HttpTransport extends StreamableHTTPClientTransport {
  override send(...[message, options]: Parameters<StreamableHTTPClientTransport['send']>): Promise<void> {
    if (!isJSONRPCRequest(message)) return super.send(message, options)
    const onRequestStreamEnd = (): void => {
      options?.onRequestStreamEnd?.()
      // After a real answer the client drops this one.
      this.onmessage?.({ jsonrpc: '2.0', id: message.id, error: { code: STREAM_LOST, message: 'No answer came.' } })
    }
    return super.send(message, { ...options, onRequestStreamEnd })
  }
}

/** Calls share it, so it has nobody to ask about another host, and stays at its origin. */
export function httpTransport({ url, headers }: HttpServer, call: WebCall): StreamableHTTPClientTransport {
  const site = { url, headers: Object.entries(headers).map(([name, value]) => ({ name, value })) }
  const guarded = guardedFetch(site, call, { staysAtOrigin: true })
  return new HttpTransport(parseAddress(url), {
    redirectPolicy: 'follow',
    reconnectionOptions: RECONNECTING,
    fetch: async (input, init) => {
      // Nothing here listens for a server's own news, so the stream for it is never opened.
      const isForNews = init?.method === 'GET' && !new Headers(init.headers).has('last-event-id')
      return isForNews ? new Response(null, { status: 405 }) : guarded(input, init)
    },
  })
}
