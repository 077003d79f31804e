import { COMMENT_OR_STRING } from '../expr/syntax.ts'
import { closingBraces } from '../expr/template.ts'

// Where the expressions stand in the text of a field, and how one is put in. All else keeps its bytes.

/** Text with templates, JSON with templates in its strings, or one bare expression. */
export type Notation = 'template' | 'json' | 'bare'

export interface Range {
  from: number
  to: number
}

/** An expression, with its braces. One that is not closed reaches to the next, or to the end. */
export interface Span extends Range {
  source: string
  isClosed: boolean
}

export interface Change extends Range {
  insert: string
}

function templatesIn(text: string): Span[] {
  const spans: Span[] = []
  for (let from = text.indexOf('{{'); from >= 0; ) {
    const end = closingBraces(text, from + 2)
    const next = text.indexOf('{{', (end ?? from) + 2)
    const stop = end ?? (next < 0 ? text.length : next)
    const isClosed = end !== undefined
    spans.push({ from, to: isClosed ? stop + 2 : stop, source: text.slice(from + 2, stop), isClosed })
    from = next
  }
  return spans
}

/** The insides of the strings. One that is left open takes the rest of its line. */
function stringsIn(json: string): Range[] {
  return Array.from(json.matchAll(/"((?:[^"\\\n]|\\.)*)"?/g), ({ index, 1: inside = '' }) => ({
    from: index + 1,
    to: index + 1 + inside.length,
  }))
}

function templatesInString(json: string, { from, to }: Range): Span[] {
  const written = json.slice(from, to)
  if (!written.includes('{{')) return []
  const letters = Array.from(written.matchAll(/(?<escaped>\\u[\da-fA-F]{4}|\\["\\/bfnrt])|[\s\S]/g))
  const text = letters.map(({ 0: letter, groups }) => (groups?.escaped ? JSON.parse(`"${letter}"`) : letter)).join('')
  const placeOf = (offset: number): number => from + (letters[offset]?.index ?? written.length)
  return templatesIn(text).map((span) => ({ ...span, from: placeOf(span.from), to: placeOf(span.to) }))
}

export function spansIn(text: string, notation: Notation): Span[] {
  if (notation === 'bare') return text.trim() ? [{ from: 0, to: text.length, source: text, isClosed: true }] : []
  return notation === 'json' ? stringsIn(text).flatMap((range) => templatesInString(text, range)) : templatesIn(text)
}

/** Whether a caret is between the braces. */
export function holds({ from, to, isClosed }: Span, caret: number): boolean {
  return caret > from && (isClosed ? caret < to : caret <= to)
}

const spelt = (text: string, notation: Notation): string =>
  notation === 'json' ? JSON.stringify(text).slice(1, -1) : text

/** Puts another expression in the place of one. */
export function replacing({ from, to }: Range, source: string, notation: Notation): Change {
  return { from, to, insert: notation === 'bare' ? source : spelt(`{{ ${source} }}`, notation) }
}

/** Puts an expression in at the selection, with the braces and quotes that it needs there. */
export function inserting(text: string, { from, to }: Range, source: string, notation: Notation): Change {
  if (notation === 'bare' || spansIn(text, notation).some((span) => holds(span, from)))
    return { from, to, insert: spelt(source, notation) }
  const { insert } = replacing({ from, to }, source, notation)
  if (notation === 'json' && !stringsIn(text).some((inside) => inside.from <= from && to <= inside.to))
    return { from, to, insert: `"${insert}"` }
  // A third brace would open the template one place too soon.
  if (text[from - 1] === '{') return { from: from - 1, to, insert: spelt('{{ "{" }}', notation) + insert }
  return { from, to, insert }
}

/** Whether more has to follow, as after an operator or an open bracket. A mistake further back is not that. */
export function isUnfinished({ source, isClosed }: Span): boolean {
  // The mark is taken in by a string that is still open.
  const code = `${source}\n\0`.replace(COMMENT_OR_STRING, '""')
  const count = (brackets: RegExp): number => code.match(brackets)?.length ?? 0
  return (
    !isClosed || !code.endsWith('\0') || count(/[([{]/g) > count(/[)\]}]/g) || /(^|[-+*/%<>=!&|?:.,])\s*.$/.test(code)
  )
}
