import { present } from '../../errors.ts'
import { type Hunk, type Item, stretchesOf } from './items.ts'
import {
  deletion,
  endsLine,
  hang,
  insertion,
  lineStart,
  marginAt,
  nextLine,
  type Splice,
  skip,
  skipBack,
  startsLine,
} from './text.ts'

// Splices in flow maps and lists: {a: 1, b: 2} and [a, b], on one line or many.

function endWithComma({ end, comma }: Item): number {
  return comma === undefined ? end : comma + 1
}

export function hasOwnLines(text: string, item: Item): boolean {
  return startsLine(text, item.start) && endsLine(text, endWithComma(item))
}

export function spliceFlow(text: string, items: readonly Item[], { from, to, texts }: Hunk): Splice[] {
  const previous = items[from - 1]
  const neighbour = present(from === to && previous ? previous : items[from])
  const isTall = hasOwnLines(text, neighbour)
  const margin = isTall ? marginAt(text, neighbour.start) : ''
  const separator = isTall ? `,\n${margin}` : ', '
  const written = texts.map((item) => hang(item, margin)).join(separator)
  if (from < to && texts.length === 0) return remove(text, items, from, to)
  if (from < to)
    return [{ from: neighbour.start, to: neighbour.end, text: written }, ...remove(text, items, from + 1, to)]
  if (!previous) return [insertion(neighbour.start, written + separator)]
  if (!isTall) return [insertion(previous.end, separator + written)]
  const below = nextLine(text, endWithComma(previous))
  if (previous.comma !== undefined) return [insertion(below, `${margin}${written},\n`)]
  return [insertion(previous.end, ','), insertion(below, `${margin}${written}\n`)]
}

function remove(text: string, items: readonly Item[], from: number, to: number): Splice[] {
  const splices = stretchesOf(text, items.slice(from, to)).map((stretch) => {
    const end = endWithComma(stretch)
    if (hasOwnLines(text, stretch)) return deletion(lineStart(text, stretch.start), nextLine(text, end))
    const isLast = stretch.comma === undefined || endsLine(text, end)
    if (isLast && !startsLine(text, stretch.start)) return deletion(skipBack(text, stretch.start), end)
    return deletion(stretch.start, skip(text, end, /[ \t]*/y))
  })
  // JSON allows no comma after what is now the last item.
  const comma = from < to && items[to - 1]?.comma === undefined ? items[from - 1]?.comma : undefined
  return comma === undefined ? splices : [...splices, deletion(comma, comma + 1)]
}
