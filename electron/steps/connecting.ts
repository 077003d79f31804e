import { type ConnectionKind, type ConnectionOf, connectionEffects } from '#shared/connections/connection.ts'
import { isWithoutEffect, Refusal, StepwellError, withoutEffect } from '#shared/errors.ts'
import type { StepContext } from '#shared/run/context.ts'
import type { Json } from '#shared/value.ts'
import { reveal, spelledOutIn } from '../connectors/revealing.ts'
import { findConnection } from '../workspace/connection-files.ts'
import { callWith, type Reach } from './reaching.ts'
import { withSignIn } from './signing-in.ts'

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

/** A server that is down, or that refuses the credentials, is the connection's matter and not the step's. */
function namingConnection(name: string, error: unknown): unknown {
  if (!(error instanceof StepwellError) || error instanceof Refusal) return error
  const { code, message } = error.failure
  if (code !== 'credentials_refused' && code !== 'server_unreachable') return error
  const cure = code === 'server_unreachable' ? 'Try again later, or check its address' : 'Check its credentials'
  const said = `The connection "${name}" failed. ${message.replace(/\.?$/, '.')} ${cure} in Studio › Connections.`
  return withoutEffect(new StepwellError(said, error.failure), isWithoutEffect(error))
}

/** Does a step's work with a connection to an API, waiting for its sign-in where that is needed. */
export function throughConnection<T>(context: StepContext, name: string, work: () => Promise<T>): Promise<T> {
  return withSignIn(context, work).catch((error: unknown) => Promise.reject(namingConnection(name, error)))
}
