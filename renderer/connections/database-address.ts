import { type JsonObject, own, toText } from '#shared/value.ts'

const KINDS = { postgres: 'postgres', postgresql: 'postgres', mysql: 'mysql', mariadb: 'mysql' }

function decoded(part: string): string {
  try {
    return decodeURIComponent(part)
  } catch {
    return part
  }
}

/** Hosting services hand out one address with everything in it. Given as the host, its parts go to their own keys. */
export function withAddressSpread(written: JsonObject): JsonObject {
  const text = toText(written.host ?? '')
  const url = URL.parse(/^[\w.-]+:\d+$/.test(text) ? `${written.database}://${text}` : text)
  const database = url && own(KINDS, url.protocol.slice(0, -1))
  if (!url?.hostname || !database) return written
  const mode = url.searchParams.get('sslmode') ?? url.searchParams.get('ssl-mode') ?? ''
  const parts = {
    database,
    host: url.hostname.replace(/^\[|\]$/g, ''),
    port: Number(url.port),
    name: decoded(url.pathname.slice(1)),
    user: decoded(url.username),
    password: decoded(url.password),
    tls: written.tls ?? (/^disable/i.test(mode) ? 'none' : /^(require|verify)/i.test(mode) ? 'verified' : ''),
  }
  return { ...written, ...Object.fromEntries(Object.entries(parts).filter(([, value]) => value)) }
}
