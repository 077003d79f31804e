import type { ConnectionTest } from '#shared/api/connections.ts'
import {
  type ApiConnection,
  type Connection,
  type DatabaseConnection,
  isDatabase,
} from '#shared/connections/connection.ts'
import type { ServerTables } from '#shared/connections/tables.ts'
import { Refusal, toFailure } from '#shared/errors.ts'
import { siteThrough } from '../../connectors/connections/sites.ts'
import { testDatabase } from '../../connectors/databases/opening.ts'
import { listTables } from '../../connectors/databases/tables.ts'
import { replyTo, resultOf } from '../../connectors/http/api-call.ts'
import { failureOf } from '../../connectors/http/body.ts'
import { discard } from '../../connectors/http/client.ts'
import { hostRefusal, type WebCall } from '../../connectors/http/guard.ts'
import { withMaskedErrors } from '../../connectors/masking.ts'

/** A base address may answer anyone, so only a path that was chosen for it proves the credentials. */
async function tryApi(
  workspace: string,
  name: string,
  connection: ApiConnection,
  call: WebCall,
): Promise<ConnectionTest> {
  const { test, auth } = connection
  const site = siteThrough(workspace, name, connection, { url: test ?? '' })
  const reply = await replyTo(site, call)
  const { status, url } = reply
  if (status >= 500 || status === 401 || (test !== undefined && status >= 400)) throw await failureOf(reply, call.mask)
  if (site.errors && status < 400) await resultOf(reply, call, site)
  else discard(reply)
  if (test !== undefined)
    return { isProven: true, message: `It works: ${url.host} answered ${test} with status ${status}.` }
  if (!auth && status < 400) return { isProven: true, message: `${url.host} answers.` }
  return {
    isProven: false,
    message: `${url.host} answers, with status ${status}. To try the credentials too, give the connection a path to test.`,
  }
}

async function admitDatabase(connection: DatabaseConnection, { guard }: WebCall): Promise<void> {
  const host = connection.host.toLowerCase().replace(/\.+$/, '')
  const refusal = hostRefusal(host, { ...guard.web, allow_private: true })
  if (refusal) throw refusal
  await guard.permit(host)
}

export async function tablesOf(name: string, connection: Connection, call: WebCall): Promise<ServerTables> {
  if (!isDatabase(connection)) throw new Refusal(`"${name}" is not a connection to a database.`)
  await admitDatabase(connection, call)
  return withMaskedErrors(call, () => listTables({ name, connection }, call.signal))
}

async function tryDatabase(name: string, connection: DatabaseConnection, call: WebCall): Promise<ConnectionTest> {
  await admitDatabase(connection, call)
  await testDatabase({ name, connection }, call.signal)
  return { isProven: true, message: `It works: ${connection.user} can log in to ${connection.name}.` }
}

/** `connection` has its secrets filled in. */
export async function tryConnection(
  workspace: string,
  name: string,
  connection: Connection,
  call: WebCall,
): Promise<ConnectionTest> {
  if (isDatabase(connection)) return withMaskedErrors(call, () => tryDatabase(name, connection, call))
  return withMaskedErrors(call, () => tryApi(workspace, name, connection, call)).catch((error: unknown) => {
    const failure = toFailure(error)
    if (failure.code === 'signed_out') throw error
    const advice = error instanceof Refusal ? '' : ' Check its address and its credentials.'
    throw new Refusal(
      `The connection "${name}" does not work. ${failure.message.replace(/\.?$/, '.')}${advice}`,
      failure,
    )
  })
}
