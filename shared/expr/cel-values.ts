import {
  type CelFunc,
  type CelInput,
  type CelMap,
  type CelValue,
  celList,
  celMap,
  isCelError,
  isCelList,
  isCelMap,
  isCelUint,
} from '@bufbuild/cel'
import { toJson } from '@bufbuild/protobuf'
import { isReflectMessage } from '@bufbuild/protobuf/reflect'
import { Refusal } from '../errors.ts'
import type { Json } from '../value.ts'
import { described } from '../wording.ts'
import { held, isOptional } from './optionals.ts'

// A value is converted once, however many expressions read it, and comes back as the very same object.
const converted = new WeakMap<object, CelInput>()
const originals = new WeakMap<object, Json>()

export function toCel(value: Json): CelInput {
  if (value === null || typeof value !== 'object') return value
  const known = converted.get(value)
  if (known) return known
  const made = Array.isArray(value)
    ? celList(value.map(toCel))
    : mapOf(new Map(Object.entries(value).map(([key, item]) => [key, toCel(item)])))
  converted.set(value, made)
  originals.set(made, value)
  return made
}

function mapOf(entries: ReadonlyMap<string, CelInput>): CelMap {
  const map = celMap(entries)
  // JSON's keys are text, so `years[2024]` can mean only the key "2024".
  const spelt = (key: unknown): unknown => (typeof key === 'bigint' || typeof key === 'number' ? String(key) : key)
  const get = map.get.bind(map)
  map.get = (key) => get(spelt(key) as string)
  // The library counts a key that holds null as absent.
  map.has = (key) => entries.has(spelt(key) as string)
  return map
}

/** A record whose values are fetched by name, for one too large to gather for every expression. */
export interface LazyRecord {
  get(name: string): Json | undefined
  names(): string[]
}

export function lazyToCel(record: LazyRecord): CelMap {
  const gather = (): Map<string, CelInput> =>
    new Map(record.names().map((name) => [name, toCel(record.get(name) ?? null)]))
  const get = (name: string): CelInput | undefined => {
    const value = record.get(name)
    return value === undefined ? undefined : toCel(value)
  }
  return mapOf({
    get,
    has: (name) => record.get(name) !== undefined,
    get size() {
      return record.names().length
    },
    keys: () => gather().keys(),
    values: () => gather().values(),
    entries: () => gather().entries(),
    forEach: (visit) => gather().forEach(visit),
    [Symbol.iterator]: () => gather().entries(),
  })
}

function fromWhole(whole: bigint): Json {
  return Number.isSafeInteger(Number(whole)) ? Number(whole) : String(whole)
}

export function fromCel(value: CelValue): Json {
  if (typeof value === 'bigint') return fromWhole(value)
  if (typeof value === 'number' && !Number.isFinite(value)) {
    throw new Refusal('the result is not a finite number (is something divided by zero?)')
  }
  if (value === null || typeof value !== 'object') return value
  const original = originals.get(value)
  if (original) return original
  if (isOptional(value)) return fromCel(held(value) ?? null)
  if (isCelList(value)) return Array.from(value, fromCel)
  if (isCelMap(value)) return Object.fromEntries(Array.from(value, ([key, item]) => [fromCel(key), fromCel(item)]))
  if (isCelUint(value)) return fromWhole(value.value)
  // Timestamps and durations.
  if (isReflectMessage(value)) return toJson(value.desc, value.message)
  throw new Refusal('the result is bytes or a type, which no step can hold: wrap it in string()')
}

/** Numbers in data are doubles, so whatever takes an int takes a whole one of those too. */
export function asWhole(value: CelValue): bigint {
  if (typeof value === 'bigint' || Number.isInteger(value)) return BigInt(value as bigint | number)
  throw new Error(`${typeof value === 'number' ? value : described(fromCel(value))} is not a whole number`)
}

/** Calls one of the library's functions from inside one of ours. */
export function called(func: CelFunc, target: CelValue | undefined, values: CelValue[]): CelValue {
  const result = func.call(0, target, values)
  if (isCelError(result)) throw result
  return result ?? null
}
