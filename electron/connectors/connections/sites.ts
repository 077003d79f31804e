import { type ApiConnection, type Connection, originsOf, signInSettingsOf } from '#shared/connections/connection.ts'
import { present, Refusal } from '#shared/errors.ts'
import { APPS } from '../../workspace/apps.ts'
import type { Auth, Site } from '../http/auth.ts'
import { parseAddress } from '../http/guard.ts'
import { accessToken } from '../sign-in/access.ts'
import type { Client, SignIn } from '../sign-in/kept.ts'

/** A relative address goes on from the base's path, as an OpenAPI path does, and keeps the base's query. */
function addressAt(name: string, base: URL, given: string): string {
  if (/^https?:\/\//i.test(given)) {
    const { origin } = parseAddress(given)
    if (origin === base.origin) return given
    throw new Refusal(
      `The connection "${name}" is for ${base.origin}, and this address is at ${origin}. Call it from a step with no connection.`,
    )
  }
  const [, path = '', query = ''] = /^\/?([^?#]*)\??([^#]*)/.exec(given) ?? []
  const folder = base.pathname.replace(/\/?$/, '/')
  const url = given === '' || given[0] === '?' ? new URL(base) : new URL(base.origin + folder + path)
  if (!`${url.pathname}/`.startsWith(folder))
    throw new Refusal(`"${given}" leads out of the address of the connection "${name}".`)
  url.search = [base.search.slice(1), query].filter(Boolean).join('&')
  return url.href
}

/** Undefined where nobody signs in. */
export function connectionSignIn(
  workspace: string,
  name: string,
  connection: Connection,
): (SignIn & { client: Client }) | undefined {
  const client = signInSettingsOf(connection)
  return client && { kind: 'connection', name, workspace, client, recipient: originsOf(connection).join(' and ') }
}

function authOf(workspace: string, name: string, connection: ApiConnection): Auth | undefined {
  const [signIn, { auth }] = [connectionSignIn(workspace, name, connection), connection]
  if (signIn) return { type: 'signed_in', token: (call, refusal) => accessToken(signIn, call, refusal?.token) }
  return auth?.type === 'oauth2' ? { ...auth, client_secret: present(auth.client_secret) } : auth
}

/** A request's address, headers and auth, through a connection whose secrets are filled in. Its own headers win. */
export function siteThrough(
  workspace: string,
  name: string,
  connection: ApiConnection,
  { url, headers = [] }: Omit<Site, 'auth'>,
): Site {
  if (connection.base_url === undefined) throw new Refusal(`The connection "${name}" needs a "base_url".`)
  const own = new Set(headers.map((header) => header.name.trim().toLowerCase()))
  const inherited = (connection.headers ?? []).filter((header) => !own.has(header.name.trim().toLowerCase()))
  return {
    url: addressAt(name, parseAddress(connection.base_url), url.trim()),
    headers: [...inherited, ...headers],
    auth: authOf(workspace, name, connection),
    errors: connection.app ? APPS.get(connection.app)?.errors : undefined,
  }
}
