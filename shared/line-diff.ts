import { structuredPatch } from 'diff'
import { clipped, counted } from './wording.ts'

const DIFF_TIME_MS = 200
const MOST_LINES = 400
const LONGEST_LINE = 2000
const CONTEXT_LINES = 3
const LINES_COMPARED = 5000

const linesOf = (text: string): string[] => (text === '' ? [] : text.split('\n'))

/** Where so much differs that comparing takes too long, the old text is removed and the new one added. */
function hunksOf(before: string, after: string, mostRemoved?: number): { newStart: number; lines: string[] }[] {
  const patch = structuredPatch('', '', before, after, '', '', { context: CONTEXT_LINES, timeout: DIFF_TIME_MS })
  // A line that begins with a backslash says only that the last line has no line end.
  if (patch) return patch.hunks.map((hunk) => ({ ...hunk, lines: hunk.lines.filter((line) => line[0] !== '\\') }))
  const marked = (mark: string, text: string): string[] => linesOf(text.replace(/\n$/, '')).map((line) => mark + line)
  return [{ newStart: 1, lines: [...marked('-', before).slice(0, mostRemoved), ...marked('+', after)] }]
}

/** All the lines that differ, with a few around them. Each begins with `+`, `-`, `@@` or a space. Empty if none does. */
export function lineDiff(before: string, after: string): string {
  return hunksOf(before, after)
    .flatMap(({ newStart, lines }) => (before === '' ? lines : [`@@ line ${newStart}`, ...lines]))
    .join('\n')
}

/** The start of such a diff, which fits a pane however large the texts are. */
export function shortDiff(before: string, after: string, mostLines = MOST_LINES): string {
  const [old, current] = [linesOf(before), linesOf(after)]
  const firstChange = old.findIndex((line, index) => line !== current[index])
  const skipped = Math.max(0, (firstChange < 0 ? old.length : firstChange) - CONTEXT_LINES)
  const compared = (lines: string[]): string =>
    lines
      .slice(skipped, skipped + LINES_COMPARED)
      .map((line) => `${line}\n`)
      .join('')
  const lines = hunksOf(compared(old), compared(current), mostLines / 2).flatMap(({ newStart, lines: changed }) =>
    newStart + skipped > 1 ? [`@@ line ${newStart + skipped}`, ...changed] : changed,
  )
  const rest = lines.length - mostLines
  return [
    ...lines.slice(0, mostLines).map(shortened),
    ...(rest > 0 ? [`@@ and ${counted(rest, 'more line')}`] : []),
  ].join('\n')
}

/** A long line is shown from just before it parts from its opposite number, or the two would look the same. */
function shortened(line: string, index: number, lines: string[]): string {
  if (line.length <= LONGEST_LINE) return line
  const other = (line.startsWith('-') ? lines[index + 1] : line.startsWith('+') && lines[index - 1]) || ''
  let same = 1
  while (same < line.length && line[same] === other[same]) same += 1
  const start = same - LONGEST_LINE / 10
  return clipped(
    start > 1 ? `${line[0]}…${line.slice(start, start + LONGEST_LINE).toWellFormed()}` : line,
    LONGEST_LINE,
  )
}
