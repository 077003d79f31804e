import { type Document, isMap, isNode, isSeq, type Node } from 'yaml'
import { present } from '../../errors.ts'
import { isObject, isSame, type Json, type JsonObject, type KeyPath, own } from '../../value.ts'
import { type Alignment, alignList, alignMap, runsOf } from './align.ts'
import { flattenAfter, isUnderItsKey, replaceBlockValue, replaceHead, spliceBlock } from './block.ts'
import { isListKey } from './data.ts'
import { hasOwnLines, spliceFlow } from './flow.ts'
import { type Collection, hasItems, type Item, itemsOf, rangeOf } from './items.ts'
import { hang, insertion, marginAt, nextToken, type Splice, startsLine } from './text.ts'
import {
  isFilled,
  type Style,
  writeBlockPair,
  writeBlockValue,
  writeFlow,
  writeFlowPair,
  writeTallFlow,
} from './write.ts'

export interface Patching {
  text: string
  document: Document
  style: Style
  /** Write each changed entry anew, rather than the parts of it that differ. */
  anew: boolean
  /** Collects the maps and lists that are changed in place. */
  changed: Set<Node>
}

/** The splices that turn a map or list from one value into another of its kind. Undefined if it is not of that kind. */
export function patchCollection(
  patching: Patching,
  node: unknown,
  before: Json | undefined,
  after: Json,
  path: KeyPath,
): Splice[] | undefined {
  if (!hasItems(patching.text, node)) return undefined
  if (isMap(node) && isObject(before) && isObject(after)) return patchMap(patching, node, before, after, path)
  if (isSeq(node) && Array.isArray(before) && Array.isArray(after))
    return patchList(patching, node, before, after, path)
  return undefined
}

function patchItem(
  patching: Patching,
  parent: Collection,
  item: Item,
  before: Json | undefined,
  after: Json,
  path: KeyPath,
): Splice[] {
  if (isSame(before, after)) return []
  const { text, style } = patching
  const { node } = item
  const isBare = node && /^(\[\s*]|\{\s*})$/.test(text.slice(rangeOf(node)[0], item.end))
  const isEmptied = !isFilled(after) && isUnderItsKey(text, item)
  const canPatch = !isBare && !(patching.anew && path.length > 1)
  const keepsShape = isFilled(after) || isEmptied || text.slice(item.lead, item.end).includes('#')
  const splices = canPatch && keepsShape && patchCollection(patching, node, before, after, path)
  if (splices) return isEmptied ? [replaceHead(text, item, ` ${writeFlow(after, style)}`), ...splices] : splices
  if (!parent.flow) return replaceBlockValue(text, item, writeBlockValue(after, path, style, node))

  const written = hang(writeInFlow(patching, after, path, item), marginAt(text, item.start))
  if (!node) return [insertion(item.end, `: ${written}`)]
  const start = nextToken(text, item.lead)
  if (start >= item.end) return [{ from: item.lead, to: item.end, text: ` ${written}` }]
  // "a":1 is a pair, but a plain value needs the space.
  return [{ from: start, to: item.end, text: text[start - 1] === ':' && !style.json ? ` ${written}` : written }]
}

/** Where its neighbour has lines of its own, a list of steps has too, and so has an item like one that does. */
function writeInFlow({ text, style }: Patching, value: Json, path: KeyPath, neighbour: Item | undefined): string {
  if (!neighbour || !hasOwnLines(text, neighbour)) return writeFlow(value, style)
  const { node } = neighbour
  const isTallItem =
    typeof path.at(-1) === 'number' && isMap(node) && startsLine(text, nextToken(text, rangeOf(node)[0] + 1))
  return isTallItem || (path.length === 1 && isListKey(path[0])) ? writeTallFlow(value, style) : writeFlow(value, style)
}

function patchList(patching: Patching, list: Collection, before: Json[], after: Json[], path: KeyPath): Splice[] {
  const items = itemsOf(patching.text, list)
  const alignment = alignList(before, after)
  const changes = [...alignment.kept].flatMap(([from, to]) =>
    patchItem(patching, list, present(items[from]), before[from], after[to] ?? null, [...path, to]),
  )
  const write = (index: number, neighbour: Item | undefined): string =>
    list.flow
      ? writeInFlow(patching, after[index] ?? null, [...path, index], neighbour)
      : `-${writeBlockValue(after[index] ?? null, [...path, index], patching.style, neighbour?.node)}`
  return [...changes, ...addAndRemove(patching, list, items, alignment, write)]
}

function patchMap(patching: Patching, map: Collection, before: JsonObject, after: JsonObject, path: KeyPath): Splice[] {
  const { text, style } = patching
  const items = itemsOf(text, map)
  const written = items.map(({ key }) => key)
  const wanted = Object.keys(after)
  // A merged key can be overridden, but only goes with the merge itself.
  const merges = items.filter(({ key }) => key === undefined)
  const removed = Object.keys(before).filter((key) => !Object.hasOwn(after, key))
  const keepsMerge = !removed.some((key) => merges.some(({ node }) => mergedKeys(patching, node).includes(key)))
  const missing = wanted.filter(
    (key) => !written.includes(key) && !(keepsMerge && isSame(own(before, key), after[key])),
  )
  const alignment = alignMap(written, wanted, missing, path)
  const changes = [...alignment.kept].flatMap(([index, key]) =>
    patchItem(patching, map, present(items[index]), own(before, key), after[key] ?? null, [...path, key]),
  )
  if (keepsMerge) for (const merge of merges) alignment.kept.set(items.indexOf(merge), '<<')

  // After the last line of a JSON object, a first position would cost that line a comma too.
  const last = items.at(-1)
  if (map.flow && last && last.comma === undefined && hasOwnLines(text, last) && isSame(missing, ['position']))
    alignment.added = new Map([[items.length - 1, missing]])

  const write = (key: string, neighbour: Item | undefined): string =>
    map.flow
      ? writeFlowPair(key, writeInFlow(patching, after[key] ?? null, [...path, key], neighbour), style)
      : writeBlockPair(key, after[key] ?? null, path, style)
  return [...changes, ...addAndRemove(patching, map, items, alignment, write)]
}

function mergedKeys({ document }: Patching, node: unknown): string[] {
  const merged: Json = isNode(node) ? node.toJS(document, { maxAliasCount: -1 }) : null
  return [merged].flat().filter(isObject).flatMap(Object.keys)
}

function addAndRemove<Key>(
  { text, anew, changed }: Patching,
  collection: Collection,
  items: Item[],
  alignment: Alignment<Key>,
  write: (key: Key, neighbour: Item | undefined) => string,
): Splice[] {
  changed.add(collection)
  return runsOf(alignment, items.length).flatMap(({ from, to, keys }) => {
    const neighbour = items[from < to ? from : Math.max(from - 1, 0)]
    const hunk = { from, to, texts: keys.map((key) => write(key, neighbour)) }
    if (!neighbour) return [insertion(rangeOf(collection)[0] + 1, hunk.texts.join(', '))]
    if (collection.flow) return spliceFlow(text, items, hunk)
    const flattened = anew ? items.slice(from, to).map((item) => flattenAfter(text, item)) : []
    return [...spliceBlock(text, items, hunk, anew), ...flattened]
  })
}
