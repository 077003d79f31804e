import { type SSEStreamingApi, streamSSE } from 'hono/streaming'
import { faultText } from '../service/service.ts'
import { hasToken } from './admission.ts'
import { type Exchange, leaving } from './requests.ts'

/** Clients give up on a stream that says nothing for long. */
const QUIET_MS = 15_000

/**
 * A stream of server-sent events. `tell` writes what is new, at once and then after each piece of news, and gives true
 * when there will be no more. It is never called twice at a time, so a slow reader piles nothing up.
 */
export function streamNews(
  exchange: Exchange,
  topic: 'runs' | 'tasks',
  tell: (stream: SSEStreamingApi, left: AbortSignal) => Promise<boolean>,
): Response {
  const { keeper } = exchange.env.service
  const left = leaving(exchange)
  return streamSSE(exchange, async (stream) => {
    let news = Promise.withResolvers<void>()
    const wake = (): void => news.resolve()
    const pulse = setInterval(wake, QUIET_MS)
    keeper.on(topic, wake)
    left.addEventListener('abort', wake)
    try {
      let toldAt = 0
      while (!left.aborted && hasToken(exchange)) {
        news = Promise.withResolvers()
        if (await tell(stream, left)) return
        if (Date.now() - toldAt >= QUIET_MS / 2) {
          await stream.write(':\n\n')
          toldAt = Date.now()
        }
        await news.promise
      }
    } catch (error) {
      await stream.writeSSE({ event: 'error', data: JSON.stringify({ error: faultText(error) }) })
    } finally {
      clearInterval(pulse)
      keeper.off(topic, wake)
      left.removeEventListener('abort', wake)
    }
  })
}
