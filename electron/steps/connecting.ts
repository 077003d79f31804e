import { type ConnectionKind, type ConnectionOf, connectionEffects } from '#shared/connections/connection.ts'
import type { StepContext } from '#shared/run/context.ts'
import type { Json } from '#shared/value.ts'
import { reveal, spelledOutIn } from '../connectors/revealing.ts'
import { findConnection } from '../workspace/connection-files.ts'
import { callWith, type Reach } from './reaching.ts'

/**
 * A connection and a step's own settings, with the secrets of both filled in, once the connection's hosts are permitted.
 * The web settings are for whatever connects to them to apply.
 */
export async function reachConnection<K extends ConnectionKind, T extends Json>(
  context: StepContext,
  name: string,
  kind: K,
  settings: T,
): Promise<Reach<{ connection: ConnectionOf[K]; settings: T }>> {
  const written = findConnection(context.workspace, name, kind)
  const asker = { workspace: context.workspace, settings: context.settings() }
  const connection = await reveal(written, spelledOutIn(written), asker)
  const own = await reveal(settings, context.secrets, asker)
  connection.mask.include(own.mask)
  const reach = callWith(context, {
    value: { connection: connection.value, settings: own.value },
    mask: connection.mask,
    usersOwn: [...new Set([...connection.usersOwn, ...own.usersOwn])],
  })
  for (const { target } of connectionEffects(written)) await reach.call.guard.permit(target)
  await context.permitConnection(name, written)
  return reach
}
