import { Refusal } from '../errors.ts'
import { LIMITS, TOO_LARGE } from '../limits.ts'
import { mentionsIn, type SecretMention } from '../secrets.ts'
import { isObject, type Json, type KeyPath, mapValues, toText, toValue, type Value } from '../value.ts'
import { excerpt } from '../wording.ts'
import { escapeAt, escaped, type Syntax } from './escaping.ts'
import { compile, type Expression } from './expression.ts'

export type TemplatePart = string | Expression

/** A CEL string in any of its spellings, or a brace. A string that is never closed takes the rest of the text. */
const TOKEN =
  /\b[rR](?:"""[\s\S]*?"""|'''[\s\S]*?'''|"[^"\n]*"|'[^'\n]*')|("""|'''|"|')(?:\\[\s\S]?|[^\\])*?(?:\1|$)|[{}]/g

/** A template ends where its expression does, so braces and strings inside it are passed over. */
export function closingBraces(text: string, from: number): number | undefined {
  let depth = 0
  TOKEN.lastIndex = from
  for (let token = TOKEN.exec(text); token; token = TOKEN.exec(text)) {
    if (token[0] === '{') depth += 1
    else if (token[0] !== '}') continue
    else if (depth > 0) depth -= 1
    else if (text[token.index + 1] === '}') return token.index
  }
  return undefined
}

export function parseTemplate(text: string): TemplatePart[] {
  const parts: TemplatePart[] = []
  let position = 0
  for (let start = text.indexOf('{{'); start >= 0; start = text.indexOf('{{', position)) {
    const end = closingBraces(text, start + 2)
    if (end === undefined) {
      throw new Refusal(
        `\`${excerpt(text.slice(start), 40)}\` has no closing }}, or a quote in it is left open. For the two braces themselves, write {{ "{{" }}.`,
      )
    }
    if (start > position) parts.push(text.slice(position, start))
    parts.push(compile(text.slice(start + 2, end).trim()))
    position = end + 2
  }
  if (position < text.length) parts.push(text.slice(position))
  return parts
}

export function hasTemplate(text: string): boolean {
  return text.includes('{{')
}

/** The expression of a text that is one template and nothing more, but for a line end such as closes a YAML block. */
export function loneExpression(parts: readonly TemplatePart[]): Expression | undefined {
  const first = parts[0]
  return typeof first === 'object' && (parts.length === 1 || (parts.length === 2 && parts[1] === '\n'))
    ? first
    : undefined
}

/** What a typed setting gave, as a step's value. Data has no room for the line end after its template, but its text has. */
export function valueOfTemplate(written: Json | undefined, filled: Json): Value {
  const { text, data } = toValue(filled)
  const endsLine = typeof written === 'string' && written.endsWith('\n') && typeof filled !== 'string'
  return { text: endsLine ? `${text}\n` : text, data }
}

/** Every text in a value, with the way to it. */
export function* textsIn(value: Json, path: KeyPath = []): Generator<[KeyPath, string]> {
  if (typeof value === 'string') yield [path, value]
  else if (Array.isArray(value)) for (const [index, item] of value.entries()) yield* textsIn(item, [...path, index])
  else if (isObject(value)) for (const [key, item] of Object.entries(value)) yield* textsIn(item, [...path, key])
}

/** A value whose templates are parsed, ready to be filled many times. */
export interface Template {
  expressions: Expression[]
  /**
   * Takes the expressions' results, in their order. What they put in is never read again, so the places of the
   * secrets that the text itself names are added to `mentions` as it is filled.
   */
  fill(results: readonly Json[], mentions?: SecretMention[]): Json
}

/** The engine counts a result's bytes, but a text can grow past what memory holds before it gets there. */
function withinLimit(text: string): string {
  if (text.length <= LIMITS.outputBytes) return text
  throw new Refusal(TOO_LARGE)
}

function dotSegments(address: string): number {
  const [path = ''] = address.split(/[?#]/, 1)
  return path.split('/').filter((segment) => /^(\.|%2e){1,2}$/i.test(segment)).length
}

/**
 * A text that is one template alone stays null if that gives null, and `typed` lets it become a result of any other
 * type too. `address` percent-encodes what a template puts in, unless the template begins the text. A body's syntax
 * escapes it for the place where it stands.
 */
export function template(value: Json, kind: 'text' | 'typed' | 'address' | Syntax, base: KeyPath = []): Template {
  const expressions: Expression[] = []

  function prepareText(text: string, path: KeyPath): Template['fill'] {
    const syntax = kind === 'form' || kind === 'json' || kind === 'xml' ? kind : undefined
    // The line end that closes a YAML block would become part of a form's last value.
    const parts = parseTemplate(kind === 'form' ? text.trimEnd() : text)
    const isLone = loneExpression(parts) !== undefined
    const slots = parts.map((part) => (typeof part === 'string' ? part : expressions.push(part) - 1))

    return (results, mentions) => {
      if (isLone) {
        const result = results[Number(slots[0])] ?? null
        if (result === null || (kind === 'typed' && (typeof result !== 'string' || slots.length === 1))) return result
      }
      let [filled, harmless, written] = ['', '', '']
      for (const [place, slot] of slots.entries()) {
        const isEncoded = kind === 'address' && place > 0 && typeof slot === 'number'
        let piece = typeof slot === 'string' ? slot : toText(results[slot] ?? null)
        if (typeof slot === 'string') {
          for (const found of mentions ? mentionsIn(slot, path, filled.length) : []) {
            if (kind === 'address') found.inAddress = true
            if (syntax) found.escape = escapeAt(syntax, written + slot.slice(0, found.at - filled.length))
            mentions?.push(found)
          }
          written += slot
        } else if (syntax && !isLone) piece = escaped(piece, escapeAt(syntax, written), expressions[slot]?.source ?? '')
        filled = withinLimit(filled + (isEncoded ? encodeURIComponent(piece.toWellFormed()) : piece))
        if (kind === 'address') harmless += isEncoded ? 'x' : piece
      }
      if (kind === 'address' && dotSegments(filled) > dotSegments(harmless)) {
        throw new Refusal(
          `A template put "." or ".." into the path of ${excerpt(filled, 200)}, which would lead to another address.`,
        )
      }
      return filled
    }
  }

  function prepare(item: Json, path: KeyPath): Template['fill'] {
    if (Array.isArray(item)) {
      const fills = item.map((inner, index) => prepare(inner, [...path, index]))
      return (results, mentions) => fills.map((fill) => fill(results, mentions))
    }
    if (isObject(item)) {
      const fills = mapValues(item, (inner, key) => prepare(inner, [...path, key]))
      return (results, mentions) => mapValues(fills, (fill) => fill(results, mentions))
    }
    return typeof item === 'string' && item.includes('{') ? prepareText(item, path) : () => item
  }

  return { expressions, fill: prepare(value, base) }
}
