import { closingBraces } from './template.ts'

// Reading expressions that may be half typed, and so cannot be parsed.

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
