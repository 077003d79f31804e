import { hasTemplate, textsIn } from '../expr/template.ts'
import { parseYaml } from '../flow/file/yaml.ts'
import { isAddress } from '../openapi/operation.ts'
import { type Complain, MISSING, readSettings } from '../schema/setting.ts'
import { mentionsIn } from '../secrets.ts'
import { plainSecretsIn } from '../steps/web.ts'
import { isObject, type JsonObject, type KeyPath } from '../value.ts'
import {
  API_KEYS,
  type ApiConnection,
  type Connection,
  DATABASE_KEYS,
  type DatabaseConnection,
  type OAuthSettings,
} from './connection.ts'

export type ConnectionProblem = { path: KeyPath; message: string; isPlainSecret?: true; isMissing?: true }

const PLAIN_SECRET = 'A connection’s file holds no secret. Keep this one in Studio › Secrets, and write {secrets:name}.'
const LOOPBACK = /^(127\.0\.0\.1|\[::1\]|localhost)$/

/** Where its credentials go has to be plain from the file, so a secret may stand only after the host. */
function checkAddress(path: KeyPath, text: string | undefined, complain: Complain): void {
  if (text === undefined) return
  const url = /^https?:\/\/[^/?#{\s]+([/?#]|$)/i.test(text) ? URL.parse(text) : null
  if (!url) complain(path, `"${path.at(-1)}" needs an address that starts with https:// or http://, and then a host.`)
  else if (url.username || url.password)
    complain(path, 'Take the user and password out of the address, and use "auth".')
}

function checkOAuth(oauth: OAuthSettings, complain: Complain): void {
  for (const key of ['authorization_url', 'token_url', 'device_url'] as const) checkAddress([key], oauth[key], complain)
  if (oauth.grant === 'code') {
    if (!oauth.authorization_url && !oauth.device_url)
      complain(['authorization_url'], 'Fill in "authorization_url".', MISSING)
  } else if (oauth.authorization_url || oauth.device_url) {
    complain(['grant'], 'For a sign-in in the browser, add "grant: code".')
  } else if (!oauth.client_secret) complain(['client_secret'], 'Fill in "client_secret".', MISSING)
  const redirect = URL.parse(oauth.redirect_uri ?? 'http://127.0.0.1')
  if (redirect?.protocol !== 'http:' || !LOOPBACK.test(redirect.hostname) || redirect.search || redirect.hash)
    complain(
      ['redirect_uri'],
      '"redirect_uri" needs an address on this machine, such as http://127.0.0.1:8976/callback.',
    )
}

function checkApi(connection: Partial<ApiConnection>, given: JsonObject, complain: Complain): void {
  const { app, openapi, base_url, auth } = connection
  if (!given.app && !given.openapi && !given.base_url)
    complain(['base_url'], 'Fill in "base_url", or else "openapi", "app" or "database".', MISSING)
  if (app && openapi) complain(['openapi'], 'Give "app" or "openapi", but not both.')
  if (openapi && isAddress(openapi)) checkAddress(['openapi'], openapi, complain)
  if (mentionsIn(openapi ?? '', []).length > 0)
    complain(['openapi'], 'A secret is not filled in here. Download the description, and give its file.')
  checkAddress(['base_url'], base_url, complain)
  if (auth?.type === 'oauth2') checkOAuth(auth, (path, ...said) => complain(['auth', ...path], ...said))
  const query = Array.from(URL.parse(base_url ?? '')?.searchParams ?? [], ([name, value]) => ({ name, value }))
  for (const path of plainSecretsIn({ ...connection, query }))
    if (path[0] === 'query') complain(['base_url'], `Its query has a key in it. ${PLAIN_SECRET}`)
    else complain(path, PLAIN_SECRET)
}

function checkDatabase({ host, password }: Partial<DatabaseConnection>, complain: Complain): void {
  if (host !== undefined && !/^([\w.-]+|[\da-f]*:[\da-f]*:[\da-f:.]*)$/i.test(host))
    complain(
      ['host'],
      '"host" needs a name or an IP address alone. The port, user and database have keys of their own.',
    )
  if (password !== undefined && mentionsIn(password, []).length === 0) complain(['password'], PLAIN_SECRET)
}

/** With any problem, there is no connection. */
export function readConnection(given: JsonObject): { connection?: Connection; problems: ConnectionProblem[] } {
  const problems: ConnectionProblem[] = []
  const complain: Complain = (path, message, about) =>
    void problems.push({
      path,
      message,
      ...(message === PLAIN_SECRET && { isPlainSecret: true }),
      ...(about === MISSING && { isMissing: true }),
    })
  for (const [path, text] of textsIn(given))
    if (hasTemplate(text)) complain(path, 'A template is not filled in here. Put it in the step.')
  let connection: Partial<Connection>
  if ('database' in given || 'host' in given) {
    const database = readSettings(DATABASE_KEYS, given, complain)
    checkDatabase(database, complain)
    connection = database
  } else {
    const api = readSettings(API_KEYS, given, complain)
    checkApi(api, given, complain)
    connection = api
  }
  return problems.length > 0 ? { problems } : { connection: connection as Connection, problems }
}

export interface ConnectionFile {
  /** As it is written, if it is keys with values. */
  written?: JsonObject
  connection?: Connection
  problems: { line: number; message: string }[]
}

export function readConnectionFile(text: string, read = readConnection): ConnectionFile {
  // A client id such as Slack's looks like a number, and has to keep its digits.
  const { data, faults, placeOf } = parseYaml(text, ([key]) => key !== 'port')
  if (faults.length > 0) return { problems: faults }
  if (!isObject(data)) return { problems: [{ line: 1, message: 'It needs keys with values, such as "base_url".' }] }
  const { connection, problems } = read(data)
  return { written: data, connection, problems: problems.map(({ path, message }) => ({ ...placeOf(path), message })) }
}
