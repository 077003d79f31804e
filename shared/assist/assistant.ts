import type { Contents, ExpressionSite } from '../api/editing.ts'
import { spell } from '../expr/reads.ts'
import { closingBraces } from '../expr/template.ts'
import type { WorkspaceInfo } from '../flow/check/workspace-info.ts'
import { type Spot, spotAt } from '../flow/file/settings-of.ts'
import type { JsonObject, KeyPath } from '../value.ts'
import { type Caret, caretAfter, openExpression } from './caret.ts'
import type { Cursor } from './cursor.ts'
import { type Completion, completeExpression } from './expressions.ts'
import { keysAt, valuesAt, type Word } from './keys.ts'
import { siteOf, standpointOf } from './site.ts'

// Completion and hover, for the inspector's fields and the YAML view alike.

export interface Surroundings {
  file: JsonObject
  info: WorkspaceInfo
  /** What the last run had at a path. */
  contents(expressionSite: ExpressionSite, path: KeyPath): Promise<Contents | null>
}

/** The text on both sides of a caret. `quote` is the one around it, where it stands in JSON or YAML. */
export type Typing = Pick<Cursor, 'head' | 'tail' | 'quote'>

function caretIn({ setting }: Spot, head: string): Caret | undefined {
  const source = setting?.evaluation && openExpression(head, setting.evaluation)
  return source === undefined ? undefined : caretAfter(source)
}

async function membersAt(
  caret: Caret,
  spot: Spot,
  { file, info, contents }: Surroundings,
  quote?: string,
): Promise<Completion[]> {
  const { path } = caret
  const isData = path !== undefined && path.length > (path[0] === 'steps' ? 1 : 0)
  const seen = isData ? await contents(standpointOf(file, spot), path) : null
  return completeExpression(caret, siteOf(file, spot, info), seen, quote)
}

/** Unless it `isAsked`, nothing is offered where a list would be in the way. */
export async function completeInSetting(
  spot: Spot,
  { head, tail, quote }: Typing,
  surroundings: Surroundings,
  isAsked: boolean,
): Promise<Completion[]> {
  const caret = caretIn(spot, head)
  const isBare = spot.setting?.evaluation === 'expression'
  if (!caret || !(isAsked || caret.word || (caret.invites && (!isBare || head.trim())))) return []
  const found = await membersAt(caret, spot, surroundings, quote === '"' ? "'" : '"')
  if (!isAsked && found.length === 1 && found[0]?.label === caret.word) return []

  const rest = tail.split('{{', 1)[0] ?? ''
  const isClosed = isBare || rest.includes('}}') || closingBraces(`${caret.quote ?? ''}${rest}`, 0) !== undefined
  const escaped = (text: string): string =>
    quote === '"' ? JSON.stringify(text).slice(1, -1) : quote ? text.replaceAll("'", "''") : text
  // The quote and the bracket may have been closed ahead.
  const closer = caret.quote && tail.startsWith(`${caret.quote}]`) ? /["']\]\.?$/ : undefined
  return found.map(({ insert, closing = '', ...completion }) => ({
    ...completion,
    insert: `${head.endsWith('{{') ? ' ' : ''}${escaped(closer ? insert.replace(closer, '') : insert)}`,
    closing: `${closing}${isClosed ? (head.endsWith('{{') && tail.startsWith('}}') ? ' ' : '') : ' }}'}`,
    goesOn: completion.goesOn && !closer,
  }))
}

export type Offer = Completion & { help?: string }

export async function completeInYaml(cursor: Cursor, surroundings: Surroundings, isAsked: boolean): Promise<Offer[]> {
  const { file, info } = surroundings
  const { around, path, inKey, head, quote } = cursor
  const spot = spotAt(around, path)
  if (!inKey && caretIn(spot, head)) return completeInSetting(spot, cursor, surroundings, isAsked)
  const offer = ({ word, title = '', help }: Word, kind: Offer['kind'], insert: string): Offer => ({
    label: word,
    kind,
    detail: title,
    help,
    back: head.length,
    insert,
  })
  const keys = inKey ? keysAt(cursor, info) : []
  // A word alone after a dash may be an item of a list as well as a key.
  if (keys.length === 0 && (!inKey || typeof path.at(-1) === 'number'))
    return valuesAt(cursor, file, info).map((value) => offer(value, 'choice', value.word))
  return keys
    .filter(({ isThere }) => !isThere)
    .map((key) => ({ ...offer(key, 'key', quote ? key.word : `${key.word}: `), goesOn: !quote }))
}

export interface Explanation {
  title: string
  help?: string
}

/** What the word at a cursor means, or what it held in the last run. */
export async function explain(cursor: Cursor, surroundings: Surroundings): Promise<Explanation | undefined> {
  const { around, path, inKey, head, tail } = cursor
  const spot = spotAt(around, path)
  const caret = inKey ? undefined : caretIn(spot, head)
  if (caret) {
    const word = caret.word + ((caret.quote ? /^[^"']*/ : /^\w*/).exec(tail)?.[0] ?? '')
    const [member] = await membersAt({ ...caret, word }, spot, surroundings)
    if (member?.label.replace('()', '') !== word) return undefined
    const title = member.kind === 'function' ? member.label : spell([...(caret.path ?? []), word])
    return { title, help: member.detail }
  }
  const { file, info } = surroundings
  const words: Word[] = inKey ? keysAt(cursor, info) : valuesAt(cursor, file, info)
  const found = words.find(({ word }) => word.toLowerCase() === (head + tail).toLowerCase())
  return found?.title ? { title: found.title, help: found.help } : undefined
}
