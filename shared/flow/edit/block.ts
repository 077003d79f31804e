import { present } from '../../errors.ts'
import { type Hunk, type Item, isBlockCollection, isBlockScalar, rangeOf, stretchesOf } from './items.ts'
import {
  deletion,
  hang,
  insertion,
  lineEnd,
  lineStart,
  marginAt,
  nextLine,
  nextToken,
  type Splice,
  skip,
  skipBack,
  startsLine,
} from './text.ts'

// Splices in block maps and lists. Here the text always ends with a line break.

const BLANK_LINES = /(?:[ \t]*\r?\n)*/y

/** Puts what `writeBlockValue` gave in place of an item's value. The comment on its first line stays there. */
export function replaceBlockValue(text: string, item: Item, written: string): Splice[] {
  const lines = hang(written, marginAt(text, item.start))
  const head = lines.slice(0, lineEnd(lines, 0))
  const body = lines.slice(head.length)
  const end = lineEnd(text, item.end)
  if (isBlockScalar(item.node) || isUnderItsKey(text, item))
    return [replaceHead(text, item, head), { from: lineEnd(text, item.lead), to: end, text: body }]
  const start = nextToken(text, item.lead)
  const keepsGap = start < item.end && head !== '' && (body === '' || start < lineEnd(text, item.lead))
  const first = keepsGap ? { from: start, text: head.slice(1) } : { from: item.lead, text: head }
  return [{ ...first, to: item.end }, insertion(end, body)]
}

export function isUnderItsKey(text: string, { node, lead }: Item): boolean {
  return isBlockCollection(node) && rangeOf(node)[0] > lineEnd(text, lead)
}

/** Replaces what stands between the colon or dash and the end of that line, but for a comment. */
export function replaceHead(text: string, { lead }: Item, head: string): Splice {
  return { from: lead, to: skipBack(text, skip(text, lead, /[^#\r\n]*/y)), text: head }
}

/** `tight` leaves out the blank line between items, which a `|+` scalar before it would swallow. */
export function spliceBlock(text: string, items: readonly Item[], { from, to, texts }: Hunk, tight: boolean): Splice[] {
  const first = present(items[0])
  const margin = marginAt(text, first.start)
  const previous = items[from - 1]
  const gap = !tight && isSpacedList(text, items) ? '\n' : ''
  const written = hang(texts.join(`\n${gap}`), margin)
  if (from === to) {
    if (!previous) return [insertion(first.start, `${written}\n${gap}${margin}`)]
    // Comments indented under an item belong to it.
    const end = skip(text, nextLine(text, previous.end), new RegExp(`(?:${margin} +#[^\\n]*\\n)*`, 'y'))
    return [insertion(end, `${gap}${margin}${written}\n`)]
  }
  return stretchesOf(text, items.slice(from, to)).map(({ start, end }, i) => {
    const after = nextLine(text, end)
    if (i === 0 && written) return { from: start, to: after, text: `${written}\n` }
    if (!startsLine(text, start)) return deletion(start, skip(text, after, /\s*/y))
    // Of the blank lines on either side, one lot is enough.
    const before = lineStart(text, start)
    const afterBlanks = skip(text, after, BLANK_LINES)
    if (start === first.start) return deletion(before, to < items.length ? afterBlanks : after)
    if (afterBlanks === after && end !== items.at(-1)?.end) return deletion(before, after)
    return deletion(nextLine(text, Math.max(skipBack(text, start, ' \t\r\n'), previous?.end ?? 0)), after)
  })
}

function isSpacedList(text: string, items: readonly Item[]): boolean {
  const [one, other] = items.slice(-2)
  return !!one && !!other && one.lead === one.start + 1 && /\n\s*\n/.test(text.slice(one.end, other.start))
}

/** Makes the blank lines and comments after an item harmless to a block scalar that comes to stand before them. */
export function flattenAfter(text: string, item: Item): Splice {
  const from = nextLine(text, item.end)
  const to = Math.max(from, lineStart(text, nextToken(text, from)))
  const comments = text.slice(from, to).match(/#[^\r\n]*/g) ?? []
  return { from, to, text: comments.map((comment) => `${marginAt(text, item.start)}${comment}\n`).join('') }
}
