import { isObject, isSame, type Json, type JsonObject, toText } from '../../value.ts'
import { parseWorkflowFile } from '../file/parse.ts'
import { LIST_KEYS, type ListKey, withValue } from './data.ts'
import type { FlowDocument } from './document.ts'
import { respell, type Source } from './splice.ts'

/** Entries in the file's order, by what makes one the same step or link in another version. */
type Entries = Map<string, Json>

function fieldOf(entry: Json, key: string): string {
  return isObject(entry) ? toText(entry[key] ?? '') : ''
}

function entriesOf(data: JsonObject, list: ListKey): Entries {
  const entries: Entries = new Map()
  for (const entry of Array.isArray(data[list]) ? data[list] : []) {
    let key = list === 'nodes' ? fieldOf(entry, 'id') : `${fieldOf(entry, 'from')} ${fieldOf(entry, 'to')}`
    while (entries.has(key)) key += '+'
    entries.set(key, entry)
  }
  return entries
}

/** The old order, with each new entry after the one that it follows in the rewrite. */
function inOldOrder(old: Entries, wanted: Entries): string[] {
  const keys = [...old.keys()].filter((key) => wanted.has(key))
  for (const [at, key] of [...wanted.keys()].entries()) {
    if (!old.has(key)) keys.splice(keys.indexOf([...wanted.keys()][at - 1] ?? '\n') + 1, 0, key)
  }
  return keys
}

/** Links are tried, and their texts joined, in their order. Steps take turns in theirs under `concurrency: 1`. */
function meansTheSame(list: ListKey, order: Json[], wanted: Json[], rewrite: JsonObject): boolean {
  if (list === 'nodes') return rewrite.concurrency !== 1 || isSame(order, wanted)
  const by = (end: string, links: Json[]): Json[] =>
    links.toSorted((a, b) => fieldOf(a, end).localeCompare(fieldOf(b, end)))
  return ['from', 'to'].every((end) => isSame(by(end, order), by(end, wanted)))
}

/** The list as entries go, then as they change, then as they come. Done at once, one could pass for another. */
function stagesOf(list: ListKey, data: JsonObject, rewrite: JsonObject): Json[][] {
  const [old, wanted] = [entriesOf(data, list), entriesOf(rewrite, list)]
  for (const [key, entry] of wanted) {
    const before = old.get(key)
    const { position, folded }: JsonObject = isObject(before) ? before : {}
    // A position counts from the step's group.
    const hasMoved = fieldOf(before ?? null, 'parent') !== fieldOf(entry, 'parent')
    const placed =
      withValue(withValue(entry, ['folded'], folded), ['position'], hasMoved ? undefined : position) ?? entry
    wanted.set(key, before !== undefined && isSame(before, placed) ? before : placed)
  }
  const pick = (entries: Entries, keys: string[]): Json[] => keys.map((key) => entries.get(key) ?? null)
  const kept = [...old.keys()].filter((key) => wanted.has(key))
  const order = pick(wanted, inOldOrder(old, wanted))
  const last = meansTheSame(list, order, [...wanted.values()], rewrite) ? order : [...wanted.values()]
  return [pick(old, kept), pick(wanted, kept), last]
}

/**
 * Makes a file say what a rewrite of it says, and changes only the parts that differ. Its comments, its layout, its
 * sticky notes and the positions of its steps stay.
 */
export function carryOver({ text, data }: Pick<FlowDocument, 'text' | 'data'>, rewrite: JsonObject): string {
  let source: Source = { text, parsed: parseWorkflowFile(text) }
  let current = data
  function change(key: string, value: Json | undefined): void {
    if (isSame(current[key], value)) return
    const next = withValue(current, [key], value) as JsonObject
    source = respell(source, current, next, parseWorkflowFile)
    current = next
  }

  for (const key of new Set([...Object.keys(data), ...Object.keys(rewrite)])) {
    const list = LIST_KEYS.find((known) => known === key)
    const isList = list && Array.isArray(data[list]) && Array.isArray(rewrite[list] ?? [])
    if (isList) for (const stage of stagesOf(list, data, rewrite)) change(key, stage)
    else if (key !== 'notes') change(key, rewrite[key])
  }
  return source.text
}
