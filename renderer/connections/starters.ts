import { Database, FileJson, Globe, type LucideIcon } from 'lucide-react'
import type { AppListing } from '#shared/api/connections.ts'
import { API_KEYS, type ConnectionKind, DATABASE_KEYS } from '#shared/connections/connection.ts'
import type { Settings } from '#shared/schema/setting.ts'
import { isObject, type JsonObject, own, toText } from '#shared/value.ts'
import { iconOf } from './apps.ts'

/** One way to begin a connection in the Add dialog. */
export interface Starter {
  label: string
  help: string
  icon: LucideIcon
  kind: ConnectionKind
  /** The name that it suggests. */
  name: string
  /** What its file begins with. */
  written: JsonObject
  /** The keys that its form shows first. The others are folded away. */
  first: string[]
  app?: AppListing
}

const API: Starter = {
  label: 'An API',
  help: 'By a key or a sign-in.',
  icon: Globe,
  kind: 'api',
  name: '',
  written: {},
  first: ['base_url', 'auth'],
}

const DESCRIBED: Starter = {
  ...API,
  label: 'An OpenAPI description',
  help: 'Its operations become steps.',
  icon: FileJson,
  first: ['openapi', 'base_url', 'auth'],
}

const database = (name: string, label: string): Starter => ({
  label,
  help: 'Query it with SQL.',
  icon: Database,
  kind: 'database',
  name,
  written: { database: name },
  first: ['host', 'port', 'name', 'user', 'password', 'tls'],
})

function ofApp(app: AppListing): Starter {
  const { name, title, summary, connection } = app
  const first = connection.auth && connection.base_url ? ['auth'] : ['base_url', 'auth']
  return { label: title, help: summary, icon: iconOf(app), kind: 'api', name, written: { app: name }, first, app }
}

export function starterGroups(apps: AppListing[]): { title: string; starters: Starter[] }[] {
  return [
    { title: 'Apps', starters: apps.map(ofApp) },
    { title: 'Any service', starters: [API, DESCRIBED] },
    { title: 'Databases', starters: [database('postgres', 'PostgreSQL'), database('mysql', 'MySQL or MariaDB')] },
  ]
}

/** The one that a file would have come from. */
export function starterOf(apps: AppListing[], written: JsonObject = {}): Starter {
  const matches = ({ written: begun }: Starter): boolean =>
    Object.keys(begun).length > 0 && Object.entries(begun).every(([key, value]) => written[key] === value)
  return (
    starterGroups(apps)
      .flatMap(({ starters }) => starters)
      .find(matches) ?? (written.openapi ? DESCRIBED : API)
  )
}

/** What a person brings to an app's own kind of sign-in. */
const CREDENTIALS = ['token', 'client_id', 'client_secret', 'username', 'password', 'value']

export function keysOf({ kind, app }: Starter, written: JsonObject): Settings {
  const { app: _, openapi, ...api } = API_KEYS
  if (!app) return kind === 'api' ? { openapi, ...api } : DATABASE_KEYS
  const { base_url = 'https://example.com', test, auth } = app.connection
  const keys = {
    ...api,
    base_url: { ...api.base_url, placeholder: toText(base_url) },
    test: { ...api.test, placeholder: toText(test ?? '') },
  }
  const type = isObject(written.auth) ? written.auth.type : undefined
  if (!isObject(auth) || (type ?? auth.type) !== auth.type) return keys
  const { variants = {}, ...setting } = api.auth
  const asked = Object.entries(own(variants, `${auth.type}`)?.parts ?? {}).filter(([key]) => CREDENTIALS.includes(key))
  return { ...keys, auth: { ...setting, parts: Object.fromEntries(asked) } }
}
