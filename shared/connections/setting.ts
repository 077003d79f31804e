import { textsIn } from '../expr/template.ts'
import { nearestValue } from '../flow/check/fixes.ts'
import type { Effect } from '../permissions/effects.ts'
import { plainText, type Setting, type Wording } from '../schema/setting.ts'
import { mentionsIn, missingSecret, reservedSecret, secretVariable } from '../secrets.ts'
import type { CheckContext, SourceFile } from '../steps/definition.ts'
import { own } from '../value.ts'
import { suggestion } from '../wording.ts'
import {
  type Connection,
  type ConnectionKind,
  type ConnectionOf,
  type Connections,
  connectionEffects,
  isOfKind,
} from './connection.ts'

// What a step type needs to have a setting `connection`.

const KIND_WORDS = { api: 'an API', database: 'a database' }

/** `suits` narrows what the inspector offers. */
export function connectionSetting<K extends ConnectionKind>(
  kind: K,
  wording: Partial<Wording> = {},
  suits: (connection: ConnectionOf[K]) => boolean = () => true,
): Setting<string> {
  return {
    ...plainText({ label: 'Connection', ...wording }, 'connection'),
    connectsTo: kind,
    options: (_, { connections }) =>
      Object.entries(connections).flatMap(([name, { connection }]) =>
        connection && isOfKind(connection, kind) && suits(connection) ? name : [],
      ),
  }
}

/** The connection, or why a step cannot use it. */
export function chooseConnection<K extends ConnectionKind>(
  connections: Connections,
  name: string,
  kind?: K,
): ConnectionOf[K] | string {
  const entry = own(connections, name)
  if (!entry)
    return `There is no connection "${name}".${suggestion(name, Object.keys(connections)) || ' Add it in Studio › Connections.'}`
  if (!entry.connection) return entry.fault
  if (!kind) return entry.connection as ConnectionOf[K]
  return isOfKind(entry.connection, kind) ? entry.connection : `"${name}" is not a connection to ${KIND_WORDS[kind]}.`
}

export function secretsOf(connection: Connection): string[] {
  const mentions = [...textsIn(connection)].flatMap(([path, text]) => mentionsIn(text, path))
  return [...new Set(mentions.map(({ key }) => key))]
}

/** For a definition's `check`. Gives the connection, if the step can use it. */
export function checkConnection<K extends ConnectionKind>(
  name: string | undefined,
  kind: K,
  { info: { connections, secrets }, complain, warn }: CheckContext,
): ConnectionOf[K] | undefined {
  if (name === undefined) return undefined
  const connection = chooseConnection(connections, name, kind)
  if (typeof connection === 'string')
    return void complain(
      ['connection'],
      connection,
      own(connections, name) ? undefined : nearestValue(Object.keys(connections)),
    )
  for (const key of secretsOf(connection)) {
    if (secrets.reserved.includes(secretVariable(key))) complain(['connection'], reservedSecret(key))
    else if (!secrets.set.includes(secretVariable(key)))
      warn(['connection'], missingSecret(key), { code: 'secret_not_set', details: { name: key } })
  }
  return connection
}

/** For a definition's `effects`. A host that cannot be told is left as a template. */
export function effectsThrough(name: string, connections: Connections): Effect[] {
  const connection = own(connections, name)?.connection
  const effects = connection ? connectionEffects(connection) : []
  return effects.length > 0 ? effects : [{ kind: 'web', target: '{{ }}' }]
}

/** For a definition's `sourceFiles`. */
export function connectionFiles({ connection }: { connection?: string }): SourceFile[] {
  return connection === undefined ? [] : [['connection', connection]]
}
