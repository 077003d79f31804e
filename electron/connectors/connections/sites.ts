import type { ApiConnection } from '#shared/connections/connection.ts'
import { present, Refusal } from '#shared/errors.ts'
import type { Auth, Site } from '../http/auth.ts'
import { parseAddress } from '../http/guard.ts'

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

function authOf({ auth }: ApiConnection): Auth | undefined {
  return auth?.type === 'oauth2' ? { ...auth, client_secret: present(auth.client_secret) } : auth
}

/** A request's address, headers and auth, through a connection whose secrets are filled in. Its own headers win. */
export function siteThrough(name: string, connection: ApiConnection, { url, headers = [] }: Omit<Site, 'auth'>): Site {
  if (connection.base_url === undefined) throw new Refusal(`The connection "${name}" needs a "base_url".`)
  const own = new Set(headers.map((header) => header.name.trim().toLowerCase()))
  const inherited = (connection.headers ?? []).filter((header) => !own.has(header.name.trim().toLowerCase()))
  return {
    url: addressAt(name, parseAddress(connection.base_url), url.trim()),
    headers: [...inherited, ...headers],
    auth: authOf(connection),
  }
}
