import { isDatabase } from '#shared/connections/connection.ts'
import { Refusal } from '#shared/errors.ts'
import { siteThrough } from '../../connectors/connections/sites.ts'
import type { Endpoint } from '../../connectors/messengers/requests.ts'
import { readSettings } from '../../workspace/settings.ts'
import { guardOf } from '../app/probes.ts'
import type { Connections } from '../connections/connections.ts'

/** A feed is read for days, so each request goes by the settings as they are then. */
export async function endpointOf(connections: Connections, workspace: string, name: string): Promise<Endpoint> {
  const { value: connection, mask } = await connections.reveal(workspace, name)
  if (isDatabase(connection)) throw new Refusal(`"${name}" is not a connection to an API.`)
  return {
    site: siteThrough(workspace, name, connection, { url: '' }),
    mask,
    get guard() {
      return guardOf(readSettings())
    },
  }
}
