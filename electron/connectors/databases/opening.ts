import { type DatabaseConnection, portOf } from '#shared/connections/connection.ts'
import { codeOf, messageOf, Refusal, withoutEffect } from '#shared/errors.ts'
import { trustSystemCertificates } from '../certificates.ts'
import { isThisMachine } from '../http/addresses.ts'
import { dial } from '../http/dial.ts'
import { networkFault } from '../http/faults.ts'
import { untilAborted } from '../waiting.ts'
import type { Driver, Session } from './session.ts'

const OPEN_MS = 15_000
const DRIVERS = { postgres: () => import('./postgres.ts'), mysql: () => import('./mysql.ts') }

/** `connection` has its password filled in. */
export type Database = { name: string; connection: DatabaseConnection }
export type OpenDatabase = Disposable & { driver: Driver; session: Session }

function explained(error: unknown, driver: Driver, { name, connection }: Database): unknown {
  if (error instanceof Refusal) return error
  const subject = `The connection "${name}" to ${connection.host}:${portOf(connection)}`
  const fault = driver.faultOf(error)
  if (fault?.kind === 'later') return new Error(`${subject} failed: ${fault.said}`)
  if (fault) return new Refusal(`${subject} was refused: ${fault.said} Check it in Studio › Connections.`)
  // Neither driver has a code for a server that offers no TLS.
  if (/CERT|UNABLE_TO_VERIFY|HANDSHAKE_(NO_)?SSL/.test(codeOf(error) ?? '') || /\bSSL\b/.test(messageOf(error))) {
    return new Refusal(
      `${subject} cannot be encrypted: ${networkFault(error)}. Add the server’s authority to the system’s certificates, or change its Encryption (tls) in Studio › Connections.`,
    )
  }
  return new Error(
    `${subject} failed: ${networkFault(error)}. Check that the server is running, and its host and port.`,
  )
}

/** Disposing of it cuts the connection. */
export async function openDatabase(database: Database, signal: AbortSignal): Promise<OpenDatabase> {
  const { connection } = database
  const { host, tls = isThisMachine(host) ? 'none' : 'verified' } = connection
  const { driver } = await DRIVERS[connection.database]()
  if (tls === 'verified') trustSystemCertificates()
  const cutting = new AbortController()
  const late = setTimeout(() => cutting.abort(new Error(`it did not answer within ${OPEN_MS / 1000} s`)), OPEN_MS)
  const ended = AbortSignal.any([signal, cutting.signal])
  try {
    const socket = await dial({ host, port: portOf(connection) }, ended)
    const opening = driver.open(
      connection,
      socket,
      tls === 'none' ? undefined : { rejectUnauthorized: tls === 'verified' },
    )
    return { driver, session: await untilAborted(opening, ended), [Symbol.dispose]: () => cutting.abort() }
  } catch (error) {
    cutting.abort()
    signal.throwIfAborted()
    throw withoutEffect(explained(error, driver, database))
  } finally {
    clearTimeout(late)
  }
}

/** Connects and logs in. */
export async function testDatabase(database: Database, signal: AbortSignal): Promise<void> {
  using open = await openDatabase(database, signal)
  await open.session.close()
}
