import { isCollection, isMap, isNode, isPair, isScalar, isSeq, type Node, type YAMLMap, type YAMLSeq } from 'yaml'
import { present } from '../../errors.ts'
import { nextToken, skipBack } from './text.ts'

export type Collection = YAMLMap | YAMLSeq

/** Where a pair of a map, or an item of a list, stands in the text. */
export interface Item {
  /** Undefined in a list, and for a merge key. */
  key: string | undefined
  node: Node | undefined
  /** At its key or its dash. */
  start: number
  /** After its colon or its dash. */
  lead: number
  /** Before any comment or line break that follows. */
  end: number
  comma: number | undefined
}

/** Puts new items, as written, in place of the items from one index up to another. */
export interface Hunk {
  from: number
  to: number
  texts: string[]
}

export function rangeOf(node: Node): readonly [number, number, number] {
  return present(node.range, 'The range of a parsed value')
}

export function itemsOf(text: string, collection: Collection): Item[] {
  let cursor = rangeOf(collection)[0] + (collection.flow ? 1 : 0)
  return collection.items.map((item) => {
    const start = nextToken(text, cursor)
    const [key, value] = isPair(item) ? [item.key, item.value] : [undefined, item]
    const node = isNode(value) ? value : undefined
    const end = endOf(text, item)
    const lead = isNode(key) && node ? nextToken(text, rangeOf(key)[1]) + 1 : start + (collection.flow ? 0 : 1)
    const next = nextToken(text, end)
    const comma = collection.flow && text[next] === ',' ? next : undefined
    cursor = comma === undefined ? end : comma + 1
    const name = isScalar(key) && typeof key.value !== 'symbol' ? String(key.value ?? '') : undefined
    return { key: name, node, start, lead, end, comma }
  })
}

/** The library's ranges take in the line break after a block, and the spaces before an empty value. */
function endOf(text: string, node: unknown): number {
  if (isPair(node)) return endOf(text, node.value ?? node.key)
  if (isBlockCollection(node)) return endOf(text, node.items.at(-1))
  const [start, end] = rangeOf(present(isNode(node) ? node : undefined))
  if (start === end) return skipBack(text, end)
  return text[end - 1] === '\n' ? skipBack(text, end - 1, '\r') : end
}

export function isBlockCollection(node: unknown): node is Collection {
  return isCollection(node) && !node.flow
}

export function isBlockScalar(node: unknown): boolean {
  return isScalar(node) && (node.type === 'BLOCK_LITERAL' || node.type === 'BLOCK_FOLDED')
}

/** False for the map in `[a: 1]`, which has no braces to put another pair in. */
export function hasItems(text: string, node: unknown): node is Collection {
  return isSeq(node) || (isMap(node) && (!node.flow || text[rangeOf(node)[0]] === '{'))
}

/** Joins items that have no comment between them, so that each stretch can go in one piece. */
export function stretchesOf(text: string, items: readonly Item[]): Item[] {
  const stretches: Item[] = []
  for (const item of items) {
    const last = stretches.at(-1)
    if (!last || /\n\s*#/.test(text.slice(last.end, item.start))) stretches.push(item)
    else stretches[stretches.length - 1] = { ...item, start: last.start }
  }
  return stretches
}
