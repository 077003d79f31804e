import { z } from 'zod'
import { keysAndValues } from '../schema/schemas.ts'
import { isObject, type JsonObject, toText } from '../value.ts'
import { listed, suggestion } from '../wording.ts'
import { isDatabase } from './connection.ts'
import { readConnection } from './file.ts'

// A ready-made app is an OpenAPI description, whose `x-app` says how to connect to it.

/** Where a reply with status 200 has the code of an error, and what the codes mean. */
const REPLY_ERRORS = z.strictObject({
  at: z.string(),
  cures: z.record(z.string(), z.string()).default({}),
  credentials: z.array(z.string()).default([]),
  /** After these the request may have had its effect all the same. */
  unsure: z.array(z.string()).default([]),
})

export type ReplyErrors = z.output<typeof REPLY_ERRORS>

export const APP_FILE = z.object({
  info: z.object({ title: z.string(), summary: z.string() }),
  'x-app': z.strictObject({
    icon: z.string(),
    /** What a connection to it has, unless its file says otherwise. */
    connection: keysAndValues,
    /** The token goes after this in the path, and in no header. */
    token_path: z.string().optional(),
    errors: REPLY_ERRORS.optional(),
    /** How to get its credentials, step by step. */
    guide: z.array(z.string()).min(1),
    /** For the docs. */
    notes: z.array(z.string()).default([]),
    tested: z.string(),
  }),
})

type AppFile = z.output<typeof APP_FILE>
export type App = { name: string } & AppFile['info'] & AppFile['x-app']

/** Only the app that is asked for is read. */
export interface Apps {
  names(): string[]
  get(name: string): App | undefined
}

function headersOf({ headers }: JsonObject): JsonObject[] | undefined {
  if (isObject(headers)) return Object.entries(headers).map(([name, value]) => ({ name, value }))
  return Array.isArray(headers ?? []) ? ((headers ?? []) as JsonObject[]) : undefined
}

/** A file's own headers keep their places, which its problems point at. */
function withDefaults(written: JsonObject, usual: JsonObject): JsonObject {
  const given = Object.fromEntries(Object.entries(written).filter(([, value]) => (value ?? '') !== ''))
  const merged = { ...usual, ...given }
  const { auth } = given
  if (isObject(auth) && isObject(usual.auth) && (auth.type ?? usual.auth.type) === usual.auth.type)
    merged.auth = { ...usual.auth, ...auth }
  const own = headersOf(given)
  if (own?.length) {
    const names = own.map((header) => toText(header?.name ?? '').toLowerCase())
    merged.headers = [
      ...own,
      ...(headersOf(usual) ?? []).filter(({ name }) => !names.includes(`${name}`.toLowerCase())),
    ]
  }
  return merged
}

/** As `readConnection`, with all that the connection's app supplies filled in. */
export function readWithApp(written: JsonObject, apps: Apps): ReturnType<typeof readConnection> {
  const name = toText(written.app ?? '').trim()
  if (name === '') return readConnection(written)
  const app = apps.get(name)
  if (!app) {
    const cure = suggestion(name, apps.names()) || ` There are ${listed(apps.names())}. For another, give "openapi".`
    return { problems: [{ path: ['app'], message: `There is no ready-made app "${name}".${cure}` }] }
  }
  const whole = withDefaults({ ...written, app: name }, app.connection)
  const read = readConnection(whole)
  if (!whole.base_url) {
    const message = `Give the address of your ${app.title} as "base_url".`
    return { problems: [{ path: ['base_url'], message, isMissing: true }, ...read.problems] }
  }
  if (!read.connection || isDatabase(read.connection) || app.token_path === undefined) return read
  const { auth, base_url = '', ...others } = read.connection
  if (auth?.type !== 'bearer')
    return {
      problems: [{ path: ['auth', 'type'], message: `${app.title} takes only a token. Give "auth" a "token".` }],
    }
  return {
    connection: { ...others, base_url: base_url.replace(/\/+$/, '') + app.token_path + auth.token },
    problems: [],
  }
}
