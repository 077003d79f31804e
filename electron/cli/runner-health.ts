import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { messageOf, Refusal } from '#shared/errors.ts'

/** 503 until it serves, and while it cannot reach the cluster or is leaving. */
export async function offerHealth(
  port: number,
  health: () => { fault?: string; isLeaving?: boolean },
): Promise<AddressInfo> {
  const server = createServer((_, response) => {
    const now = health()
    response
      .writeHead(now.fault || now.isLeaving ? 503 : 200, { 'content-type': 'application/json' })
      .end(JSON.stringify(now))
  })
  await once(server.listen(port, '127.0.0.1').unref(), 'listening').catch((error: unknown) => {
    throw new Refusal(`The port ${port} cannot be used: ${messageOf(error)}.`)
  })
  return server.address() as AddressInfo
}
