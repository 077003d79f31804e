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

/** `history` has the file's saves since the first of the appends, and `others` those of other runs that still stand. */
export function takeOut(
  name: string,
  content: Buffer,
  appends: Appended[],
  { history, others }: { history: LoggedSave[]; others: LoggedSave[] },
): { content: Buffer; cuts: Cut[]; keepsHeader: boolean } {
  const format = formatOf(name)
  const hasRows = format === 'csv' || format === 'jsonl'
  const mark = markOf(content.subarray(0, HEAD_BYTES), name)
  const unclear = (): Refusal =>
    new Refusal(`${name} has been edited since, and what the run added is no longer there as it was written.`)

  // Had the run's row been deleted, the same row of a later run would be in its place.
  const written = new Set(appends.map(({ bytes }) => Buffer.from(bytes).toString('latin1')))
  const twins = others.filter(
    (save): save is Appended => save.kind === 'append' && written.has(Buffer.from(save.bytes).toString('latin1')),
  )
  if (!spansOf(twins, history).every(({ start, bytes }) => holds(content, start, bytes))) throw unclear()

  const placed = spansOf(appends, history).map((span) => ({ ...span, at: placeOf(content, span, hasRows, mark) }))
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
