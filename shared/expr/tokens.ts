import { closingBraces } from './template.ts'

// Reading expressions that may be half typed, and so cannot be parsed.

/** A comment, or a string in any of its spellings. One that is left open takes the rest. */
export const COMMENT_OR_STRING =
  /\/\/.*|\b[rR]("""|'''|"|')[\s\S]*?(?:\1|$)|("""|'''|"|')(?:\\[\s\S]?|[^\\])*?(?:\2|$)/g

/** Where the expressions of a text's templates stand. The last has no `end` if it is not closed. */
export function templateSpans(text: string): { start: number; end?: number }[] {
  const spans: { start: number; end?: number }[] = []
  for (let open = text.indexOf('{{'); open >= 0; ) {
    const end = closingBraces(text, open + 2)
    spans.push({ start: open + 2, end })
    open = end === undefined ? -1 : text.indexOf('{{', end + 2)
  }
  return spans
}
