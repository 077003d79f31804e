import { Database, FileJson, Globe, type LucideIcon } from 'lucide-react'
import { API_KEYS, type ConnectionKind, DATABASE_KEYS } from '#shared/connections/connection.ts'
import type { Settings } from '#shared/schema/setting.ts'
import type { JsonObject } from '#shared/value.ts'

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

export const STARTER_GROUPS: { title: string; starters: Starter[] }[] = [
  { title: 'Any service', starters: [API, DESCRIBED] },
  { title: 'Databases', starters: [database('postgres', 'PostgreSQL'), database('mysql', 'MySQL or MariaDB')] },
]

/** The one that a file would have come from. */
export function starterOf(written: JsonObject = {}): Starter {
  const matches = ({ written: begun }: Starter): boolean =>
    Object.keys(begun).length > 0 && Object.entries(begun).every(([key, value]) => written[key] === value)
  return STARTER_GROUPS.flatMap(({ starters }) => starters).find(matches) ?? (written.openapi ? DESCRIBED : API)
}

export function keysOf({ kind }: Starter): Settings {
  const { app: _, ...api } = API_KEYS
  return kind === 'api' ? api : DATABASE_KEYS
}
