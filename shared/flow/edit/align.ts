import { diffArrays } from 'diff'
import { present } from '../../errors.ts'
import { isSame, type Json, type KeyPath } from '../../value.ts'
import { isListKey } from './data.ts'

/** Which old items of a map or list stay, and where the new ones go. A new item is known by its key or its index. */
export interface Alignment<Key> {
  /** By old index. */
  kept: Map<number, Key>
  /** By the old index that they go before. */
  added: Map<number, Key[]>
}

export function alignList(before: Json[], after: Json[]): Alignment<number> {
  const kept = new Map<number, number>()
  const added = new Map<number, number[]>()
  // Of two equal entries, identity tells which one is meant.
  const [old, fresh] = [new Set(before), new Set(after)]
  const comparator = (a: Json, b: Json): boolean => a === b || (!fresh.has(a) && !old.has(b) && isSame(a, b))
  let [from, to, spare] = [0, 0, 0]
  for (const change of diffArrays(before, after, { comparator })) {
    for (let i = 0; i < change.count; i++) {
      if (change.removed) from++
      else if (!change.added) kept.set(from++, to++)
      // An item that takes the place of another is a change to it.
      else if (i < spare) kept.set(from - spare + i, to++)
      else added.set(from, [...(added.get(from) ?? []), to++])
    }
    spare = change.removed ? change.count : 0
  }
  return { kept, added }
}

/** `written` has the keys in the text, undefined for a merge key. `missing` has those to write, among `wanted`. */
export function alignMap(
  written: (string | undefined)[],
  wanted: string[],
  missing: string[],
  path: KeyPath,
): Alignment<string> {
  const stays = (key: string | undefined): key is string => key !== undefined && wanted.includes(key)
  const kept = new Map(written.flatMap((key, i) => (stays(key) ? [[i, key] as const] : [])))
  const placeOf = (key: string): number => {
    const merged = written.lastIndexOf(undefined) >= 0
    const next = merged ? undefined : wanted.slice(wanted.indexOf(key)).find((other) => written.includes(other))
    const lists = path.length === 0 && key !== 'edges' ? written.findIndex(isListKey) : -1
    const last = lists >= 0 ? lists : written.length - (written.at(-1) === 'position' ? 1 : 0)
    return Math.min(next === undefined ? last : written.indexOf(next), last)
  }
  return { kept, added: Map.groupBy(missing, placeOf) }
}

/** Each run of old items that go, with the new items that come in there. */
export function runsOf<Key>(
  { kept, added }: Alignment<Key>,
  count: number,
): { from: number; to: number; keys: Key[] }[] {
  const runs = [{ from: 0, to: 0, keys: [] as Key[] }]
  for (let i = 0; i <= count; i++) {
    const run = present(runs.at(-1))
    run.keys.push(...(added.get(i) ?? []))
    if (kept.has(i)) runs.push({ from: i + 1, to: i + 1, keys: [] })
    else if (i < count) run.to++
  }
  return runs.filter(({ from, to, keys }) => from < to || keys.length > 0)
}
