import { clipped } from '#shared/wording.ts'

/** In UTF-8, which comes to some 400 tokens in any script. Small embedding models take 512. */
const LONGEST_BYTES = 1500
const LONGEST_HEADER = 300
/** A title may come before a table's header. */
const ROWS_BEFORE_HEADER = 5

/** Where a passage may end, the best first. */
const BREAKS = [/\n\s*\n/g, /\n/g, /[.!?]\s+|[。！？।؟]/g, /\s+/g]

const encoder = new TextEncoder()
const room = new Uint8Array(LONGEST_BYTES)

/** `line` counts from 1. */
export type Passage = { text: string; line: number }

function nextPiece(text: string, from: number): string {
  const most = text.slice(from, from + LONGEST_BYTES + 1)
  const fitting = most.slice(0, encoder.encodeInto(most, room).read)
  if (from + fitting.length === text.length) return fitting
  for (const pattern of BREAKS) {
    const last = [...fitting.matchAll(pattern)].at(-1)
    if (last && last.index > fitting.length / 3) return fitting.slice(0, last.index + last[0].length)
  }
  return fitting
}

function linesEnded(text: string): number {
  return text.split('\n').length - 1
}

/** Cuts a text into passages, which together hold all of it. */
export function passagesOf(text: string): Passage[] {
  const passages: Passage[] = []
  for (let [from, line] = [0, 1]; from < text.length; ) {
    const piece = nextPiece(text, from)
    const start = piece.search(/\S/)
    if (start >= 0) passages.push({ text: piece.trim(), line: line + linesEnded(piece.slice(0, start)) })
    from += piece.length
    line += linesEnded(piece)
  }
  return passages
}

/** What rows of CSV say little without: their header, and the name of their sheet where `## Name` begins one. */
export function headersOf(text: string): Passage[] {
  const filled = (row: string): number => row.split(/[,;\t]/).filter((cell) => cell.trim()).length
  let line = 1
  return text.split(/^(?=## .*\n\n)/m).flatMap((sheet) => {
    const [start, rows] = [line, sheet.split('\n', ROWS_BEFORE_HEADER + 3)]
    const name = /^## .*\n(?=\n)/.exec(sheet)?.[0] ?? ''
    const widths = rows.map((row, at) => (name && at === 0 ? 0 : filled(row)))
    const at = widths.findIndex((width) => width > Math.max(...widths) / 2)
    line += linesEnded(sheet)
    // A passage that begins above this header has it already, and needs none of the sheet before.
    return [
      { line: start - 1, text: '' },
      { line: start + at, text: name + clipped(rows[at]?.trim() ?? '', LONGEST_HEADER) },
    ]
  })
}
