import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { getRequestListener, type HttpBindings } from '@hono/node-server'
import { codeOf, messageOf, Refusal } from '#shared/errors.ts'
import { WorkspaceCheck } from '../service/workflows/checking.ts'
import type { ApiHost } from './requests.ts'
import { routes } from './routes.ts'
import { apiToken } from './token.ts'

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

/** The first check of a workflow loads and compiles much, which the first webhook should not have to wait for. */
async function warmUp({ service, workspace }: ApiHost): Promise<void> {
  const check = new WorkspaceCheck(workspace())
  for (const { enabled, workflow } of service.triggers.list(workspace()))
    if (enabled && workflow) await check.one({ name: workflow })
}

/** Offers the HTTP API to this machine alone. Port 0 is any free one. */
export async function listen(host: ApiHost, port: number): Promise<Listening> {
  apiToken()
  // Whatever is wrong here is told to the request that meets it.
  await warmUp(host).catch(() => undefined)
  // Each open stream listens.
  host.service.supervisor.setMaxListeners(0)
  const closing = new AbortController()
  const server = createServer(
    getRequestListener(
      (request, bindings) => routes.fetch(request, { ...(bindings as HttpBindings), ...host, closing: closing.signal }),
      // The steps' own requests share this process, and need the real Request and Response.
      { overrideGlobalObjects: false },
    ),
  )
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
