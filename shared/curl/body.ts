import { isObject, type Json, type JsonObject, mapValues } from '../value.ts'
import { type Blanks, holdsCredential } from './blanks.ts'
import { hasMark, MARKED, marked } from './shell.ts'

// The data of a curl command, as a step's query or body.

export type Pair = { name: string; value: string }

export const FORM_TYPE = 'application/x-www-form-urlencoded'

export function encoded(text: string): string {
  const pieces = text
    .split(MARKED)
    .map((piece, at) => (at % 2 ? marked(piece) : encodeURIComponent(piece.toWellFormed())))
  return pieces.join('')
}

/** Undefined for bytes that are no UTF-8 text. */
export function decoded(text: string): string | undefined {
  try {
    return decodeURIComponent(text.replaceAll('+', ' '))
  } catch {
    return undefined
  }
}

/** Undefined unless the text is a list of `name=value` that means the same when it is encoded again. */
export function pairsIn(text: string): Pair[] | undefined {
  const pairs = text.split('&').map((part) => {
    const [, name, value] = /^([^={"<]+)=(.*)$/s.exec(part)?.map(decoded) ?? []
    return name === undefined || value === undefined || hasMark(name) ? undefined : { name, value }
  })
  return pairs.every((pair) => pair !== undefined) ? pairs : undefined
}

/** For a query or a form as it is written. A secret is encoded again when it is filled in, if `isEncoded`. */
export function hideInQuery(text: string, blanks: Blanks, { isEncoded = true } = {}): string {
  return text.replace(/(?<=^|[?&#])([^=&?#\s]+)=([^&#\s]+)/g, (pair, written, value) => {
    const name = decoded(written) ?? written
    if (!holdsCredential(name, decoded(value.replaceAll('+', '%2B')) ?? value) && name !== 'key') return pair
    return `${written}=${blanks.hide((isEncoded && decoded(value)) || value, name)}`
  })
}

function hideInText(text: string, blanks: Blanks): string {
  const inJson = (found: string, head: string, name: string, value: string): string => {
    const given = exactJson(value)
    if (!holdsCredential(name, typeof given === 'string' ? given : '')) return found
    return `${head}"${blanks.hide(typeof given === 'string' ? given : value.replace(/^"|"$/g, ''), name)}"`
  }
  const plain = (_: string, head: string, name: string, value: string): string =>
    head + blanks.hideIfCredential(name, value)
  return text
    .replace(/("([^"\\]+)"\s*:\s*)("(?:\\.|[^"\\])*"|\d+)/g, inJson)
    .replace(/(<([\w:]+)(?:\s[^<>]*)?>)([^<]+)/g, plain)
    .replace(/(; name="([^"]+)"\r\n\r\n)(.*)/g, plain)
}

/** Undefined unless it is JSON whose every number would be sent as it is written. */
function exactJson(text: string): Json | undefined {
  try {
    return JSON.parse(text, (key, value, context?: { source?: string }) => {
      if (hasMark(key) || (typeof value === 'number' && String(value) !== context?.source)) throw new RangeError(key)
      return value
    })
  } catch {
    return undefined
  }
}

function writtenJson(value: Json, blanks: Blanks): Json {
  if (Array.isArray(value)) return value.map((item) => writtenJson(item, blanks))
  if (isObject(value)) return mapValues(value, (item) => writtenJson(item, blanks))
  return typeof value === 'string' ? blanks.written(value) : value
}

/** A name that comes more than once has a list. */
export function formOf(pairs: Pair[], blanks: Blanks): JsonObject {
  const fields = Array.from(
    Map.groupBy(pairs, ({ name }) => name),
    ([name, all]) => {
      const values = all.map(({ value }) => blanks.written(blanks.hideIfCredential(name, value)))
      return [name, values.length === 1 ? values[0] : values]
    },
  )
  return Object.fromEntries(fields)
}

/** The setting that sends this text, with the type that the step gives it by itself. */
export function bodyOf(text: string, type: string, blanks: Blanks): { settings: JsonObject; ownType?: string } {
  const isForm = type.toLowerCase().includes(FORM_TYPE)
  const pairs = isForm && pairsIn(text)
  if (pairs) return { settings: { form: formOf(pairs, blanks) }, ownType: FORM_TYPE }
  const hidden = isForm && !/^\s*[[{<]/.test(text) ? hideInQuery(text, blanks) : hideInText(text, blanks)
  const json = /json/i.test(type) ? exactJson(hidden) : undefined
  if (typeof json === 'object' && json !== null)
    return { settings: { json: writtenJson(json, blanks) }, ownType: 'application/json' }
  return { settings: { body: blanks.written(hidden) } }
}
