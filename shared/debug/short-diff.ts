import { structuredPatch } from 'diff'
import { clipped, counted } from '../wording.ts'

const DIFF_TIME_MS = 200
const MOST_LINES = 400
const LONGEST_LINE = 2000
const CONTEXT_LINES = 3
const LINES_COMPARED = 5000

/** Lines that begin with `-`, `+`, a space or `@@`. However large the texts, it is quick and fits a pane. */
export function shortDiff(before: string, after: string, mostLines = MOST_LINES): string {
  const [old, current] = [before, after].map((text) => (text === '' ? [] : text.split('\n'))) as [string[], string[]]
  const firstChange = old.findIndex((line, index) => line !== current[index])
  const skipped = Math.max(0, (firstChange < 0 ? old.length : firstChange) - CONTEXT_LINES)
  const [from, to] = [old, current].map((lines) => lines.slice(skipped, skipped + LINES_COMPARED)) as [
    string[],
    string[],
  ]
  const whole = (lines: string[]): string => lines.map((line) => `${line}\n`).join('')
  const options = { context: CONTEXT_LINES, timeout: DIFF_TIME_MS }
  const hunks = structuredPatch('', '', whole(from), whole(to), '', '', options)?.hunks ?? [
    {
      newStart: 1,
      lines: [...from.slice(0, mostLines / 2).map((line) => `-${line}`), ...to.map((line) => `+${line}`)],
    },
  ]
  const lines = hunks.flatMap(({ newStart, lines: changed }) =>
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
