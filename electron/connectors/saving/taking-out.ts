import { Refusal } from '#shared/errors.ts'
import { formatOf } from '#shared/file-formats.ts'
import type { Appending, LoggedSave } from '#shared/run/saves.ts'
import { type Encoding, encode, HEAD_BYTES, markOf } from './encodings.ts'

// Takes what a run added to a text file out again, and leaves what has been written before and after it since.

/** Bytes that an undo took out. Each place counts after the cuts before it. */
export type Cut = [at: number, length: number]

export type Appended = LoggedSave & Appending

/** Appends that follow one another in the file. `start` is where they should be by now. */
type Span = { start: number; bytes: Buffer }

export function notedIn<T>({ bytes }: LoggedSave): T {
  return JSON.parse(new TextDecoder().decode(bytes ?? undefined))
}

function spansOf(appends: Appended[], history: LoggedSave[]): Span[] {
  const undos = history.flatMap((save) => (save.kind === 'undo' ? { key: save.key, cuts: notedIn<Cut[]>(save) } : []))
  const spans: { start: number; end: number; parts: Uint8Array[] }[] = []
  for (const { key, start: then, bytes } of appends.filter(({ bytes }) => bytes.length > 0)) {
    let start = then
    for (const undo of undos)
      for (const [at, length] of undo.key > key ? undo.cuts : []) if (at < start) start -= length
    const last = spans.at(-1)
    const span = last?.end === start ? last : { start, end: start, parts: [] }
    if (span !== last) spans.push(span)
    span.end += bytes.length
    span.parts.push(bytes)
  }
  return spans.map(({ start, parts }) => ({ start, bytes: Buffer.concat(parts) }))
}

const holds = (content: Buffer, at: number, bytes: Uint8Array): boolean =>
  at >= 0 && content.subarray(at, at + bytes.length).equals(bytes)

/** The length of the line end that is at a place, or 0. */
function lineEndAt(content: Buffer, at: number, mark: Encoding | undefined): number {
  return ['\r\n', '\n', '\r'].map((end) => encode(end, mark)).find((end) => holds(content, at, end))?.length ?? 0
}

/** Where a span is. It may have been moved by an edit above it, but must not be taken for lines that are like it. */
function placeOf(content: Buffer, { start, bytes }: Span, hasRows: boolean, mark: Encoding | undefined): number {
  const unit = encode('\n', mark).length
  const beginsLine = (at: number): boolean =>
    at === 0 || lineEndAt(content, at, mark) > 0 || lineEndAt(content, at - unit, mark) > 0
  if (holds(content, start, bytes) && (!hasRows || beginsLine(start))) return start
  const at = content.indexOf(bytes)
  const isOnlyOne = at >= 0 && content.indexOf(bytes, at + 1) < 0
  // What lies wholly above its place may have been there before the run.
  return isOnlyOne && beginsLine(at) && at + bytes.length > start ? at : -1
}

function headerLength(bytes: Buffer): number {
  return (
    /^(?:"[^"]*"|[^"\r\n]|")*(?:\r\n|\n|\r)/.exec(bytes.toString('latin1', 0, HEAD_BYTES))?.[0].length ?? bytes.length
  )
}

/** `history` has all of the file's saves. Of those of other runs that still stand, `later` are since the run's first. */
type Around = { history: LoggedSave[]; earlier: LoggedSave[]; later: LoggedSave[] }

const isAppend = (save: LoggedSave): save is Appended => save.kind === 'append'

/** The zeros are those of UTF-16. */
function linesOf({ bytes }: { bytes: Uint8Array }): string[] {
  return (
    Buffer.from(bytes)
      .toString('latin1')
      .replaceAll('\0', '')
      .match(/[^\r\n]+/g) ?? []
  )
}

/** Had a row of the run been deleted or edited, the same row of another run might be found in its place. */
function mayBeOfOthers(
  content: Buffer,
  placed: (Span & { at: number })[],
  { history, earlier, later }: Around,
): boolean {
  const own = new Set(placed.flatMap(linesOf))
  const twins = later.filter(isAppend).filter((save) => linesOf(save).some((line) => own.has(line)))
  const isInPlace = ({ start, bytes }: Span): boolean => {
    const before = placed.findLast((span) => span.start <= start)
    return holds(content, start + (before ? before.at - before.start : 0), bytes)
  }
  if (!spansOf(twins, history).every(isInPlace)) return true

  // Only of the appends that led straight up to the run's is it known that they were still there.
  const above = spansOf(earlier.filter(isAppend), history).at(-1)
  if (!above || above.start + above.bytes.length !== placed[0]?.start) return false
  if (
    [{ ...above, at: above.start }, ...placed].every(
      ({ at, start, bytes }) => at === start && holds(content, at, bytes),
    )
  )
    return false
  const timesAbove = tally(linesOf(above), own)
  const [written, found] = [
    tally(placed.flatMap(linesOf), own),
    tally(timesAbove.size > 0 ? linesOf({ bytes: content }) : [], own),
  ]
  return timesAbove.entries().some(([line, times]) => (found.get(line) ?? 0) < times + (written.get(line) ?? 0))
}

function tally(lines: string[], wanted: Set<string>): Map<string, number> {
  const times = new Map<string, number>()
  for (const line of lines) if (wanted.has(line)) times.set(line, (times.get(line) ?? 0) + 1)
  return times
}

export function takeOut(
  name: string,
  content: Buffer,
  appends: Appended[],
  around: Around,
): { content: Buffer; cuts: Cut[]; keepsHeader: boolean } {
  const format = formatOf(name)
  const hasRows = format === 'csv' || format === 'jsonl'
  const mark = markOf(content.subarray(0, HEAD_BYTES), name)
  const unclear = (): Refusal =>
    new Refusal(`${name} has been edited since, and what the run added is no longer there as it was written.`)

  const placed = spansOf(appends, around.history).map((span) => ({
    ...span,
    at: placeOf(content, span, hasRows, mark),
  }))
  if (mayBeOfOthers(content, placed, around)) throw unclear()
  const [cuts, rest]: [Cut[], Buffer[]] = [[], []]
  let [end, isFollowed, keepsHeader] = [content.length, false, false]
  for (const { at, start, bytes } of placed.toSorted((a, b) => b.at - a.at)) {
    if (at < 0 || at + bytes.length > end) throw unclear()
    rest.push(content.subarray(at + bytes.length, end))
    isFollowed ||= at + bytes.length < end
    // The rows after it need the header, and the line end that it gave the row before it.
    keepsHeader = isFollowed && format === 'csv' && start === 0
    const stays = keepsHeader ? headerLength(bytes) : isFollowed && hasRows ? lineEndAt(bytes, 0, mark) : 0
    cuts.push([at + stays, bytes.length - stays])
    end = at + stays
  }
  return { content: Buffer.concat([content.subarray(0, end), ...rest.reverse()]), cuts, keepsHeader }
}
