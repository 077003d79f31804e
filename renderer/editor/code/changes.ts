// Monaco drops a byte-order mark and evens out line ends. So its changes are applied to our text, and not the reverse.

export interface Change {
  range: { startLineNumber: number; startColumn: number; endLineNumber: number; endColumn: number }
  text: string
}

const LINE_END = /\r\n|\r|\n/g

/** The text as Monaco holds it. */
export function evened(text: string): string {
  return text.replace(/^\uFEFF/, '').replace(LINE_END, '\n')
}

export function lineStartsOf(text: string): number[] {
  return [text.startsWith('\uFEFF') ? 1 : 0, ...Array.from(text.matchAll(LINE_END), (end) => end.index + end[0].length)]
}

/** The changes of one event, which all refer to the text as it was before any of them. */
export function applyChanges(text: string, changes: readonly Change[]): string {
  const lineStarts = lineStartsOf(text)
  const offset = (line: number, column: number): number => (lineStarts[line - 1] ?? text.length) + column - 1
  const lineEnd = text.match(/\r?\n/)?.[0] ?? '\n'
  return changes
    .map(({ range, text: typed }) => ({
      start: offset(range.startLineNumber, range.startColumn),
      end: offset(range.endLineNumber, range.endColumn),
      typed: typed.replace(LINE_END, lineEnd),
    }))
    .sort((a, b) => b.start - a.start)
    .reduce((changed, { start, end, typed }) => changed.slice(0, start) + typed + changed.slice(end), text)
}

/** The one stretch of `before` to replace in order to get `after`. */
export function difference(before: string, after: string): { start: number; end: number; text: string } {
  const shorter = Math.min(before.length, after.length)
  let [head, tail] = [0, 0]
  while (head < shorter && before[head] === after[head]) head += 1
  while (tail < shorter - head && before.at(-1 - tail) === after.at(-1 - tail)) tail += 1
  // Never between the halves of one character.
  if (/[\uD800-\uDBFF]/.test(before.charAt(head - 1))) head -= 1
  if (tail > 0 && /[\uDC00-\uDFFF]/.test(before.at(-tail) ?? '')) tail -= 1
  return { start: head, end: before.length - tail, text: after.slice(head, after.length - tail) }
}
