import { distance } from 'fastest-levenshtein'
import { fileOf } from '../files/record.ts'
import {
  isInexact,
  isObject,
  type Json,
  type JsonObject,
  jsonOf,
  type KeyPath,
  own,
  toText,
  toValue,
} from '../value.ts'
import { described, listed, nearMiss, oneOf, suggestion } from '../wording.ts'
import { argumentsSchema, type Operation } from './operation.ts'
import type { Schema } from './schema.ts'

// Holds a step's arguments to their schema, and gives them its types. The check and the run both go by this.

export interface Misfit {
  path: KeyPath
  message: string
  /** An `unlisted` key is one that the description allows, but does not name. It is `misspelt` if it is like one. */
  kind: 'missing' | 'wrong' | 'stray' | 'misspelt' | 'unlisted'
  /** The keys or values that would fit. */
  known?: string[]
}

/** For a text whose value only the run will know: what it will be, in words, if that cannot fit. */
export type Pending = (text: string, schema: Schema) => { gives?: string } | undefined

/** `value` is undefined where it is left out. `changes` counts what was given another type. */
type Fitted = { value: Json | undefined; misfits: Misfit[]; changes: number }

const WORDS = {
  string: 'text',
  integer: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a record',
}

const { rawJSON } = JSON as JSON & { rawJSON(text: string): Json }

const nameOf = (path: KeyPath): string =>
  `"${path
    .map((key) => (typeof key === 'number' ? `[${key}]` : `.${key}`))
    .join('')
    .slice(1)}"`

function wanted({ anyOf, type, format, enum: values }: Schema): string {
  if (anyOf) return oneOf([...new Set(anyOf.map(wanted))])
  if (values?.length) return values.length > 1 ? `one of ${listed(values.map(toText))}` : toText(values[0] ?? '')
  return format === 'binary' ? 'a file' : type ? WORDS[type] : 'a value'
}

/** A whole number too long to hold keeps its digits, which only `JSON.stringify` can read. */
function numberIn(value: Json, isWhole: boolean): Json | undefined {
  const text = typeof value === 'string' ? value.trim().replace(/^\+?(-?)0*(?=\d)/, '$1') : ''
  const number = /^-?\d+(\.\d+)?(e[-+]?\d+)?$/i.test(text) ? Number(text) : value
  if (typeof number !== 'number') return undefined
  if (/^-?\d+$/.test(text) && isInexact(number, text)) return rawJSON(text)
  // A spreadsheet writes a long id as 1.23457E+18, which is another id.
  return !Number.isFinite(number) || (isWhole && !Number.isSafeInteger(number)) ? undefined : number
}

function asType(value: Json, { type, format }: Schema): Json | undefined {
  const parsed = typeof value === 'string' ? (jsonOf(value) ?? value) : value
  switch (type) {
    case undefined:
      return value
    case 'string':
      if (format === 'binary' && fileOf(toValue(value))) return value
      return typeof value === 'object' ? undefined : String(value)
    case 'boolean':
      if (typeof value === 'object') return undefined
      return /^\s*(true|yes|1)\s*$/i.test(`${value}`) || (/^\s*(false|no|0)\s*$/i.test(`${value}`) ? false : undefined)
    case 'array':
      return Array.isArray(parsed) ? parsed : [value]
    case 'object':
      return isObject(parsed) ? parsed : undefined
    default:
      return numberIn(value, type === 'integer')
  }
}

/** An empty cell of a table is no number, date or choice. */
function takesEmptyText({ anyOf, type = 'string', format = '', enum: values }: Schema): boolean {
  if (anyOf) return anyOf.some(takesEmptyText)
  return type === 'string' && !/^(date|binary)/.test(format) && (values?.includes('') ?? true)
}

function isLeftOut(value: Json | undefined, schema: Schema): boolean {
  if (value === null) return !schema.nullable && (schema.type ?? schema.anyOf) !== undefined
  return value === undefined || (typeof value === 'string' && value.trim() === '' && !takesEmptyText(schema))
}

function gathered(value: Json, parts: Fitted[], changes: number): Fitted {
  return {
    value,
    misfits: parts.flatMap(({ misfits }) => misfits),
    changes: parts.reduce((sum, part) => sum + part.changes, changes),
  }
}

function fitKey(record: Schema, key: string, given: Json | undefined, path: KeyPath, pending?: Pending): Fitted {
  const { properties = {}, required = [], additionalProperties: others } = record
  const schema = own(properties, key) ?? (others || undefined)
  const only = (value: Json | undefined, ...misfits: Misfit[]): Fitted => ({ value, misfits, changes: 0 })
  // In a map, a null mostly says to delete that entry.
  if (given === null && others && !own(properties, key)) return only(null)
  if (isLeftOut(given, schema ?? {})) {
    if (!required.includes(key)) return only(undefined)
    const usual = given === undefined ? usualValue(schema ?? {}) : undefined
    if (usual !== undefined) return fit(schema ?? {}, usual, path, pending)
    const is = given === undefined ? 'missing' : given === null ? 'null' : 'empty'
    return only(undefined, { path, kind: 'missing', message: `${nameOf(path)} is needed, but is ${is}.` })
  }
  const known = Object.keys(properties)
  if (schema || required.includes(key) || (others !== false && known.length === 0))
    return fit(schema ?? {}, given ?? null, path, pending)
  const meant = nearMiss(key, known)
  const kind = others === false ? 'stray' : meant && distance(key, meant) * 2 < key.length ? 'misspelt' : 'unlisted'
  return only(given, { path, kind, known, message: `The description has no ${nameOf(path)}.${suggestion(key, known)}` })
}

/** What is sent for something needed that the step leaves out. */
export function usualValue({ default: usual, enum: values }: Schema): Json | undefined {
  return usual ?? (values?.length === 1 ? values[0] : undefined)
}

/** Of several schemas, the value goes by the one that it fits best, so text stays text wherever that will do. */
function rank({ misfits, changes }: Fitted, path: KeyPath): number {
  const weights = misfits.map(({ kind, path: place }): number => {
    if (kind === 'unlisted' || kind === 'misspelt') return 1e3
    return place.length === path.length ? 1e9 : 1e6
  })
  return weights.reduce((sum, weight) => sum + weight, changes)
}

function fit(schema: Schema, given: Json, path: KeyPath, pending?: Pending): Fitted {
  function wrong(is: string, known?: string[]): Fitted {
    const message = `${nameOf(path)} needs ${wanted(schema)}, but ${is}.`
    return { value: given, misfits: [{ path, kind: 'wrong', message, known }], changes: 0 }
  }
  const later = typeof given === 'string' ? pending?.(given, schema) : undefined
  if (later?.gives) return wrong(`this gives ${later.gives}`)
  if (later || (given === null && !isLeftOut(given, schema))) return { value: given, misfits: [], changes: 0 }
  if (schema.anyOf) {
    const tries = schema.anyOf.map((option) => fit(option, given, path, pending))
    const best = tries.reduce((one, other) => (rank(other, path) < rank(one, path) ? other : one))
    return rank(best, path) < 1e9 ? best : wrong(`is ${described(given)}`)
  }
  const value = given === null ? undefined : asType(given, schema)
  const choices = schema.enum?.map(toText)
  if (value === undefined || (choices?.length && !choices.includes(toText(value))))
    return wrong(`is ${described(given)}`, choices)
  const changes = Number(value !== given)
  if (schema.type === 'array' && Array.isArray(value)) {
    const parts = value.map((item, index) => fit(schema.items ?? {}, item, [...path, index], pending))
    return gathered(
      parts.map((part) => part.value ?? null),
      parts,
      changes,
    )
  }
  if (schema.type !== 'object' || !isObject(value)) return { value, misfits: [], changes }
  const keys = [...new Set([...Object.keys(value), ...(schema.required ?? [])])]
  const parts = keys.map((key) => ({ key, ...fitKey(schema, key, own(value, key), [...path, key], pending) }))
  const entries = parts.flatMap((part) => (part.value === undefined ? [] : [[part.key, part.value]]))
  return gathered(Object.fromEntries(entries), parts, changes)
}

export function fitArguments(
  operation: Operation,
  given: JsonObject,
  pending?: Pending,
): { values: JsonObject; misfits: Misfit[] } {
  const { body } = operation
  // A body that is missing is told by the fields that it lacks.
  const isLacking =
    given.body === undefined && body?.isRequired && (body.schema.anyOf?.[0] ?? body.schema).type === 'object'
  const { value, misfits } = fit(argumentsSchema(operation), isLacking ? { ...given, body: {} } : given, [], pending)
  return { values: value as JsonObject, misfits }
}

/** A null that a template gives is left out where the schema has none. One that the file spells out is meant. */
export function withWrittenNulls(values: JsonObject, written: Json | undefined): JsonObject {
  const restored = (value: Json | undefined, part: Json): Json | undefined => {
    if (Array.isArray(value) && Array.isArray(part))
      return value.map((item, at) => restored(item, part[at] ?? '') ?? item)
    return part === null ? null : isObject(value) ? withWrittenNulls(value, part) : value
  }
  const changed = Object.entries(isObject(written) ? written : {}).flatMap(([key, part]) => {
    const value = restored(own(values, key), part)
    return value === undefined ? [] : [[key, value]]
  })
  return changed.length > 0 ? { ...values, ...Object.fromEntries(changed) } : values
}
