import type { ConnectionActions } from '#shared/api/connections.ts'
import { type ApiConnection, isDatabase } from '#shared/connections/connection.ts'
import { messageOf, Refusal, toFailure } from '#shared/errors.ts'
import { isAddress } from '#shared/openapi/operation.ts'
import { hasActions } from '#shared/steps/action.ts'
import {
  descriptionOf,
  isUnfetched,
  type NamedConnection,
  prepareDescription,
  suggestedAddress,
} from '../../connectors/connections/descriptions.ts'
import { siteThrough } from '../../connectors/connections/sites.ts'
import { Mask } from '../../connectors/masking.ts'
import { findConnection, loadConnections } from '../../workspace/connection-files.ts'
import { readSettings } from '../../workspace/settings.ts'
import { guardOf, patiently } from '../app/probes.ts'
import type { Connections } from './connections.ts'

// Connections' descriptions, at a person's own request and outside any run.

async function actionsOf(named: NamedConnection): Promise<ConnectionActions> {
  const { name } = named
  await prepareDescription(named)
  try {
    return { name, operations: descriptionOf(named).operations }
  } catch (error) {
    return { name, operations: [], fault: messageOf(error), ...(isUnfetched(named) && { isUnfetched: true }) }
  }
}

export function listActions(workspace: string, only?: string): Promise<ConnectionActions[]> {
  return Promise.all(
    Object.entries(loadConnections(workspace)).flatMap(([name, { connection }]) =>
      connection && !isDatabase(connection) && hasActions(connection) && name === (only ?? name)
        ? actionsOf({ workspace, name, connection })
        : [],
    ),
  )
}

/** Without `connections` it is asked for with no credentials. */
async function fetchNow(named: NamedConnection, connections?: Connections): Promise<void> {
  const { workspace, name } = named
  const { fetchDescription } = await import('../../connectors/connections/fetch-description.ts')
  const guard = guardOf(readSettings())
  await patiently((signal) =>
    fetchDescription(named, { guard, mask: new Mask(), signal }, async (url) => {
      if (!connections) throw new Refusal('It needs credentials. Fill in the address, and save.')
      const { value, mask } = await connections.reveal(workspace, name)
      return { site: siteThrough(workspace, name, value as ApiConnection, { url }), call: { guard, mask, signal } }
    }),
  ).catch((error: unknown) => Promise.reject(new Refusal(messageOf(error), toFailure(error))))
}

/** A file needs none of this: it is read again whenever it has changed. */
export async function refreshDescription(
  connections: Connections,
  workspace: string,
  name: string,
  ifMissing = false,
): Promise<void> {
  const named = { workspace, name, connection: findConnection(workspace, name, 'api') }
  if (ifMissing ? isUnfetched(named) : isAddress(named.connection.openapi ?? '')) await fetchNow(named, connections)
}

export async function suggestAddress(workspace: string, name: string, openapi: string): Promise<string | null> {
  const named = { workspace, name, connection: { openapi } }
  await (isAddress(openapi) ? fetchNow(named) : prepareDescription(named))
  return suggestedAddress(named.connection, descriptionOf(named)) ?? null
}
