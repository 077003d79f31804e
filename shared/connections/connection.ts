import type { Effect } from '../permissions/effects.ts'
import { keysAndValues, whole } from '../schema/schemas.ts'
import {
  choice,
  number,
  plainText,
  required,
  type Setting,
  textList,
  type ValuesOf,
  variants,
} from '../schema/setting.ts'
import { AUTH_KINDS, pairs } from '../steps/web.ts'

// What a connection's file holds. The file has no secret, so the window and the check may know all of it.

export const CONNECTION_FOLDER = '.agents/connections'

export function connectionPath(name: string): string {
  return `${CONNECTION_FOLDER}/${name}.yaml`
}

const code = (label: string, placeholder?: string, help?: string): Setting<string> =>
  plainText({ label, placeholder, help }, 'code')

const inBrowser = (setting: { grant?: unknown }): boolean => setting.grant === 'code'

const OAUTH_KEYS = {
  grant: choice({ label: 'Who signs in' }, [
    { value: 'code', label: 'You, in the browser' },
    { value: 'client_credentials', label: 'The client itself' },
  ]),
  authorization_url: { ...code('Sign-in address', 'https://example.com/oauth/authorize'), shownIf: inBrowser },
  token_url: required(code('Token address', 'https://example.com/oauth/token')),
  client_id: required(code('Client id')),
  client_secret: code('Client secret', '{secrets:shop_secret}'),
  scopes: textList({ label: 'Scopes' }),
  audience: code('Audience'),
  device_url: {
    ...code('Device sign-in address', undefined, 'For signing in on a machine with no display.'),
    shownIf: inBrowser,
  },
  redirect_uri: {
    ...code('Redirect address', 'http://127.0.0.1 with any free port', 'For a service that wants one exact address.'),
    shownIf: inBrowser,
  },
  parameters: {
    label: 'More sign-in parameters',
    control: 'json',
    schema: keysAndValues,
    shownIf: inBrowser,
  } satisfies Setting,
}

export type OAuthSettings = ValuesOf<typeof OAUTH_KEYS>

export const API_KEYS = {
  app: plainText({ label: 'App' }),
  openapi: code('OpenAPI description', 'specs/shop.yaml', 'A file in the workspace, or an address.'),
  base_url: code('Address', 'https://shop.example.com/api'),
  test: code('Path to test', '/me', 'Test sends a GET here. Choose one that needs the sign-in.'),
  headers: pairs({ label: 'Headers' }),
  auth: variants({ label: 'Sign in with' }, { ...AUTH_KINDS, oauth2: { label: 'OAuth', parts: OAUTH_KEYS } }),
}

export const DATABASE_KEYS = {
  database: required(
    choice({ label: 'Kind' }, [
      { value: 'postgres', label: 'PostgreSQL' },
      { value: 'mysql', label: 'MySQL or MariaDB' },
    ]),
  ),
  host: required(
    code('Host', 'db.example.com', 'Or paste the whole address that has the user and the database in it.'),
  ),
  port: number({ label: 'Port', placeholder: 'The usual one' }, whole(1, 65_535)),
  name: required(code('Database')),
  user: required(code('User')),
  password: code('Password', '{secrets:db_password}'),
  tls: choice({ label: 'Encryption', placeholder: 'Verified, or none on this machine' }, [
    { value: 'verified', label: 'TLS, with a trusted certificate' },
    { value: 'unverified', label: 'TLS, with any certificate' },
    { value: 'none', label: 'None' },
  ]),
}

export type ApiConnection = ValuesOf<typeof API_KEYS>
export type DatabaseConnection = ValuesOf<typeof DATABASE_KEYS>

export type ConnectionOf = { api: ApiConnection; database: DatabaseConnection }
export type ConnectionKind = keyof ConnectionOf
export type Connection = ConnectionOf[ConnectionKind]

/** A file that is wrong is never used in part. `fault` names the file and the line. */
export type ConnectionEntry = { connection: Connection; fault?: never } | { connection?: never; fault: string }
export type Connections = Record<string, ConnectionEntry>

export function isDatabase(connection: Connection): connection is DatabaseConnection {
  return 'database' in connection
}

export function isOfKind<K extends ConnectionKind>(connection: Connection, kind: K): connection is ConnectionOf[K] {
  return isDatabase(connection) === (kind === 'database')
}

export function portOf({ database, port }: DatabaseConnection): number {
  return port ?? (database === 'postgres' ? 5432 : 3306)
}

/** Set where a person signs in, in the browser. */
export function signInSettingsOf(connection: Connection): OAuthSettings | undefined {
  const auth = isDatabase(connection) ? undefined : connection.auth
  return auth?.type === 'oauth2' && auth.grant === 'code' ? auth : undefined
}

function addressesOf({ base_url, auth }: ApiConnection): URL[] {
  return [base_url, auth?.type === 'oauth2' ? auth.token_url : undefined].flatMap((text = '') => URL.parse(text) ?? [])
}

/** All that a step sends its credentials to. */
export function originsOf(connection: Connection): string[] {
  if (isDatabase(connection)) return [`${connection.database}://${connection.host}:${portOf(connection)}`]
  return [...new Set(addressesOf(connection).map(({ origin }) => origin))]
}

export function connectionEffects(connection: Connection): Effect[] {
  const hosts = isDatabase(connection) ? [connection.host] : addressesOf(connection).map(({ hostname }) => hostname)
  return [...new Set(hosts)].map((host) => ({ kind: 'web', target: host.toLowerCase().replace(/^\[|\]$|\.+$/g, '') }))
}
