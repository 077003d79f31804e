import { type Document, isMap, parseDocument, stringify } from 'yaml'
import type { ConnectionProblem } from '#shared/connections/file.ts'
import { withValue } from '#shared/flow/edit/data.ts'
import { unusedName } from '#shared/flow/file/name.ts'
import { valueAt } from '#shared/forms/pointer.ts'
import { mentionsIn, secretVariable } from '#shared/secrets.ts'
import { isObject, isSame, type Json, type JsonObject, type KeyPath } from '#shared/value.ts'
import { spelledOutIn } from '../../connectors/revealing.ts'
import { connectionNames, loadConnectionFile } from '../../workspace/connection-files.ts'
import { listSecrets } from '../../workspace/secrets.ts'

/** Names that are spelled alike here are the same secret. */
const spelled = (key: string): string => secretVariable(key).slice(secretVariable('').length).toLowerCase()

function namedByOthers(workspace: string, name: string): string[] {
  return connectionNames(workspace)
    .filter((other) => other !== name)
    .flatMap((other) => spelledOutIn(loadConnectionFile(workspace, other).written ?? null))
    .map(({ key }) => spelled(key))
}

/**
 * The name under which a typed secret is kept: the one that stood there, or else a new one. It is none that `others`
 * name, since those connections would send it to their own servers.
 */
function secretName(
  name: string,
  path: KeyPath,
  before: Json | undefined,
  taken: Set<string>,
  others: string[],
): string {
  const earlier = valueAt(before, path)
  const [mention] = typeof earlier === 'string' ? mentionsIn(earlier, path) : []
  if (mention && earlier === `{secrets:${mention.key}}` && !others.includes(spelled(mention.key))) return mention.key
  const part = path[0] === 'headers' || path.at(-1) === 'value' ? 'key' : path.at(-1)
  const made = unusedName(`${name}_${part}`.replaceAll('-', '_'), taken, '_')
  taken.add(made)
  return made
}

/** Takes out the secrets that the problems point at, and names them in their places. */
export function withSecretsNamed(
  workspace: string,
  name: string,
  { typed, before }: { typed: JsonObject; before: JsonObject | undefined },
  problems: ConnectionProblem[],
): { written: JsonObject; secrets: Map<string, string> } {
  const others = namedByOthers(workspace, name)
  const taken = new Set([...others, ...listSecrets(workspace).map((secret) => spelled(secret.name))])
  const secrets = new Map<string, string>()
  let written = typed
  for (const { path: found, isPlainSecret } of problems) {
    // Headers are read as a list, though they may be written as a map.
    const header = found[0] === 'headers' && isObject(typed.headers) && Object.keys(typed.headers)[Number(found[1])]
    const path = header ? ['headers', header] : found
    const value = valueAt(typed, path)
    if (!isPlainSecret || typeof value !== 'string') continue
    const key = secretName(name, path, before, taken, others)
    secrets.set(key, value)
    written = withValue(written, path, `{secrets:${key}}`) as JsonObject
  }
  return { written, secrets }
}

function patch(document: Document, path: KeyPath, before: JsonObject, after: JsonObject): void {
  for (const key of Object.keys({ ...before, ...after })) {
    const [old, now, place] = [before[key], after[key], [...path, key]]
    if (now === undefined) document.deleteIn(place)
    else if (isObject(old) && isObject(now) && isMap(document.getIn(place))) patch(document, place, old, now)
    else if (old === undefined || !isSame(old, now)) document.setIn(place, document.createNode(now))
  }
}

/** The file's comments stay, and so does whatever has not changed. */
export function connectionText(written: JsonObject, earlier?: { text: string; written: JsonObject }): string {
  if (!earlier) return stringify(written, { lineWidth: 0 })
  const document = parseDocument(earlier.text, { schema: 'failsafe' })
  patch(document, [], earlier.written, written)
  return document.toString({ lineWidth: 0 })
}
