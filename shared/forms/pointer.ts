import { isObject, type Json, type JsonObject, type KeyPath, own } from '../value.ts'

// A2UI names a place in a form's data with a JSON Pointer, such as /lines/0/amount.

const INDEX = /^(0|[1-9]\d{0,4})$/

export function keysOf(pointer: string): string[] {
  return pointer
    .split('/')
    .filter(Boolean)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'))
}

export function pointerTo(keys: KeyPath): string {
  return `/${keys.map((key) => String(key).replaceAll('~', '~0').replaceAll('/', '~1')).join('/')}`
}

export function valueAt(data: Json | undefined, keys: KeyPath): Json | undefined {
  return keys.reduce((value: Json | undefined, key) => {
    if (Array.isArray(value)) return value[Number(key)]
    return isObject(value) ? own(value, String(key)) : undefined
  }, data)
}

function replaced(holder: Json | undefined, [key, ...rest]: string[], value: Json): Json {
  if (key === undefined) return value
  const item = replaced(valueAt(holder, [key]), rest, value)
  if (isObject(holder) || !INDEX.test(key)) return { ...(isObject(holder) && holder), [key]: item }
  const list = Array.isArray(holder) ? [...holder] : []
  while (list.length < Number(key)) list.push(null)
  list[Number(key)] = item
  return list
}

/** A copy of the data with one value set, and whatever has to hold it made on the way. */
export function withValue(data: JsonObject, path: string, value: Json): JsonObject {
  const changed = replaced(data, keysOf(path), value)
  return isObject(changed) ? changed : data
}
