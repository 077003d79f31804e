/** Puts `text`, whose lines end in \n, in place of what lies between two offsets. */
export interface Splice {
  from: number
  to: number
  text: string
}

export function insertion(at: number, text: string): Splice {
  return { from: at, to: at, text }
}

export function deletion(from: number, to: number): Splice {
  return { from, to, text: '' }
}

/** Insertions at one offset keep their order, and deletions may overlap. */
export function applySplices(text: string, splices: readonly Splice[]): string {
  const lineBreak = lineBreakOf(text)
  let result = ''
  let done = 0
  for (const splice of splices.toSorted((a, b) => a.from - b.from || a.to - b.to)) {
    result += text.slice(done, splice.from) + splice.text.replaceAll('\n', lineBreak)
    done = Math.max(done, splice.to)
  }
  return result + text.slice(done)
}

export function lineBreakOf(text: string): string {
  return text[text.indexOf('\n') - 1] === '\r' ? '\r\n' : '\n'
}

/** The offset after what a sticky pattern matches. */
export function skip(text: string, at: number, pattern: RegExp): number {
  pattern.lastIndex = at
  return pattern.test(text) ? pattern.lastIndex : at
}

export function skipBack(text: string, at: number, characters = ' \t'): number {
  let start = at
  while (start > 0 && characters.includes(text.charAt(start - 1))) start--
  return start
}

/** Past white space and comments. */
export function nextToken(text: string, at: number): number {
  return skip(text, at, /(?:[ \t\r\n]+|#[^\n]*)*/y)
}

export function lineStart(text: string, at: number): number {
  const start = at === 0 ? 0 : text.lastIndexOf('\n', at - 1) + 1
  return start === 0 && text.startsWith('\uFEFF') ? 1 : start
}

export function lineEnd(text: string, at: number): number {
  return skip(text, at, /[^\r\n]*/y)
}

export function nextLine(text: string, at: number): number {
  return skip(text, at, /[^\n]*\n?/y)
}

export function startsLine(text: string, at: number): boolean {
  const start = skipBack(text, at)
  return start === 0 || text[start - 1] === '\n' || (start === 1 && text.startsWith('\uFEFF'))
}

/** Whether only a comment, at most, follows on this line. */
export function endsLine(text: string, at: number): boolean {
  return nextToken(text, at) >= lineEnd(text, at)
}

/** The white space that would bring another line to this column. */
export function marginAt(text: string, at: number): string {
  return text.slice(lineStart(text, at), at).replace(/[^\t]/g, ' ')
}

/** Indents every line but the first. */
export function hang(text: string, margin: string): string {
  return text.replace(/\n(?=[^\n])/g, `\n${margin}`)
}
