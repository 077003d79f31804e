import { createServer } from 'node:http'
import { getRequestListener, type HttpBindings } from '@hono/node-server'
import { WorkspaceCheck } from '../service/workflows/checking.ts'
import { type Listening, openPort } from './port.ts'
import type { ApiHost } from './requests.ts'
import { routes } from './routes.ts'
import { apiToken } from './token.ts'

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
  return openPort(server, port, closing)
}
