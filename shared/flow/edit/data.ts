import { Refusal } from '../../errors.ts'
import { isObject, isSame, type Json, type KeyPath, own } from '../../value.ts'

export const LIST_KEYS = ['nodes', 'edges'] as const
export type ListKey = (typeof LIST_KEYS)[number]

export function isListKey(key: unknown): key is ListKey {
  return LIST_KEYS.some((list) => list === key)
}

/** Whether a path leads to a whole step or link. */
export function isEntryPath(path: KeyPath): boolean {
  return path.length === 2 && isListKey(path[0])
}

/** A copy with one value set or removed. What is unchanged keeps its identity, the whole too. */
export function withValue(data: Json | undefined, path: KeyPath, value: Json | undefined): Json | undefined {
  const [key, ...rest] = path
  if (key === undefined) return isSame(data, value) ? data : value
  const holder = typeof data === 'object' && data !== null ? data : typeof key === 'number' ? [] : {}
  if (isObject(holder)) {
    const old = own(holder, String(key))
    const item = withValue(old, rest, value)
    if (item === old) return data
    if (item !== undefined) return { ...holder, [key]: item }
    return Object.fromEntries(Object.entries(holder).filter(([name]) => name !== String(key)))
  }
  if (typeof key !== 'number' || key < 0 || key > holder.length) {
    if (value === undefined) return data
    throw new Refusal(`This list has no item ${JSON.stringify(key)} to change.`)
  }
  const item = withValue(holder[key], rest, value)
  if (item === holder[key]) return data
  return item === undefined ? holder.toSpliced(key, 1) : holder.toSpliced(key, 1, item)
}
