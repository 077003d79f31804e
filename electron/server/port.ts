import { once } from 'node:events'
import type { Server } from 'node:http'
import type { AddressInfo } from 'node:net'
import { codeOf, messageOf, Refusal } from '#shared/errors.ts'

const LOOPBACK = '127.0.0.1'

export interface Listening {
  address: string
  /** Ends every request and stream at once. Runs go on. */
  close(): Promise<void>
}

function portFault(port: number, error: unknown): string {
  if (codeOf(error) === 'EADDRINUSE') return `Port ${port} is in use by another program.`
  if (codeOf(error) === 'EACCES') return `The system does not let Stepwell use port ${port}.`
  return `Port ${port} cannot be used: ${messageOf(error)}.`
}

/** Offers a server to this machine alone. Port 0 is any free one. `closing` fires as it is closed. */
export async function openPort(server: Server, port: number, closing: AbortController): Promise<Listening> {
  await once(server.listen(port, LOOPBACK), 'listening').catch((error) => {
    throw new Refusal(`${portFault(port, error)} Change the port.`)
  })
  return {
    address: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`,
    close() {
      closing.abort()
      const closed = new Promise<void>((resolve) => server.close(() => resolve()))
      server.closeAllConnections()
      return closed
    },
  }
}
