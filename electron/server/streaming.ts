import { type SSEStreamingApi, streamSSE } from 'hono/streaming'
import { faultText } from '../service/service.ts'
import { hasToken } from './admission.ts'
import { type Exchange, leaving } from './requests.ts'

/** Clients give up on a stream that says nothing for long. */
const QUIET_MS = 15_000

/**
 * A stream of server-sent events. `tell` writes what is new, at once and then after each change, and gives true
 * when there will be no more. It is never called twice at a time, so a slow reader piles nothing up.
 */
export function streamChanges(
  exchange: Exchange,
  topic: 'runs' | 'tasks',
  tell: (stream: SSEStreamingApi, left: AbortSignal) => Promise<boolean>,
): Response {
  const { supervisor } = exchange.env.service
  const left = leaving(exchange)
  return streamSSE(exchange, async (stream) => {
    let change = Promise.withResolvers<void>()
    const wake = (): void => change.resolve()
    const pulse = setInterval(wake, QUIET_MS)
    supervisor.on(topic, wake)
    left.addEventListener('abort', wake)
    try {
      let toldAt = 0
      while (!left.aborted && hasToken(exchange)) {
        change = Promise.withResolvers()
        if (await tell(stream, left)) return
        if (Date.now() - toldAt >= QUIET_MS / 2) {
          await stream.write(':\n\n')
          toldAt = Date.now()
        }
        await change.promise
      }
    } catch (error) {
      await stream.writeSSE({ event: 'error', data: JSON.stringify({ error: faultText(error) }) })
    } finally {
      clearInterval(pulse)
      supervisor.off(topic, wake)
      left.removeEventListener('abort', wake)
    }
  })
}
