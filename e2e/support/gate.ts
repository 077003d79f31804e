import { once } from 'node:events'
import http from 'node:http'

/** Stands before a real server, and passes requests on. It can turn POSTs down for a rate limit, or keep a reply back. */
export async function startGate(target: string) {
  let refusals = 0
  let onHeld: (() => void) | undefined
  /** The status of each POST. */
  const answered: number[] = []
  const server = http.createServer((request, response) => {
    const { method, headers, url } = request
    if (method === 'POST' && refusals-- > 0) {
      answered.push(429)
      return response.writeHead(429, { 'retry-after': '1' }).end()
    }
    const onward = http.request(new URL(url, target), { method, headers }, (reply) => {
      if (method === 'POST') answered.push(reply.statusCode)
      if (method !== 'POST' || !onHeld) return reply.pipe(response.writeHead(reply.statusCode, reply.headers))
      onHeld()
      onHeld = undefined
    })
    request.pipe(onward.on('error', () => response.destroy()))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    answered,
    refuse(count: number) {
      refusals = count
    },
    /** Resolves once the server has done the next POST, whose sender never hears of it. */
    holdReply: () =>
      new Promise<void>((resolve) => {
        onHeld = resolve
      }),
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  }
}
