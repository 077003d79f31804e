import type { StepContext } from '#shared/run/context.ts'
import type { Value } from '#shared/value.ts'
import type { ServerQuery } from '../connectors/databases/query.ts'
import { hostRefusal } from '../connectors/http/guard.ts'
import { withMaskedErrors } from '../connectors/masking.ts'
import { findConnection } from '../workspace/connection-files.ts'
import { reachConnection } from './connecting.ts'

/** Runs a statement on the database of a connection. */
export async function onServer(context: StepContext, name: string, query: ServerQuery): Promise<Value> {
  // Most databases are on one's own network, and their host is spelled out in the connection's file.
  const { host } = findConnection(context.workspace, name, 'database')
  const refusal = hostRefusal(host.toLowerCase().replace(/\.+$/, ''), {
    ...context.settings().web,
    allow_private: true,
  })
  if (refusal) throw refusal
  const { revealed, call } = await reachConnection(context, name, 'database', null)
  const { queryServer } = await import('../connectors/databases/query.ts')
  const work = (): Promise<Value> =>
    withMaskedErrors(call, () => queryServer({ name, connection: revealed.connection }, query, call.signal))
  const hasParams = Object.keys(query.params).length > 0
  const details = hasParams ? [{ label: 'Its parameters', text: JSON.stringify(query.params) }] : []
  return query.allowWrites
    ? context.recordOnce('query', { action: `A write to ${name}: ${query.sql}`, details }, work)
    : context.record('query', work)
}
