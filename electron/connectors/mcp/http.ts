import { isJSONRPCRequest, StreamableHTTPClientTransport } from '@modelcontextprotocol/client'
import { guardedFetch } from '../http/fetch.ts'
import { parseAddress, type WebCall } from '../http/guard.ts'
import type { SignIn } from '../sign-in/kept.ts'
import type { HttpServer } from './config.ts'
import { serverAuth } from './sign-in.ts'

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
export function httpTransport(
  { url, headers }: HttpServer,
  signIn: SignIn | undefined,
  call: WebCall,
): StreamableHTTPClientTransport {
  const site = {
    url,
    headers: Object.entries(headers).map(([name, value]) => ({ name, value })),
    auth: signIn && serverAuth(signIn),
  }
  const guarded = guardedFetch(site, call, { staysAtOrigin: true })
  return new HttpTransport(parseAddress(url), {
    redirectPolicy: 'follow',
    reconnectionOptions: RECONNECTING,
    fetch: async (input, init) => {
      // Nothing here listens for a server's own notifications, so the stream for it is never opened.
      const isForNotifications = init?.method === 'GET' && !new Headers(init.headers).has('last-event-id')
      return isForNotifications ? new Response(null, { status: 405 }) : guarded(input, init)
    },
  })
}
