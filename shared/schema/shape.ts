import { isDate, parseMoment } from '../moment.ts'
import { isObject, type Json, type KeyPath, own } from '../value.ts'
import { described, oneOf, suggestion } from '../wording.ts'

/** The type of a value, as far as it is known before a run. */
export type Shape = Outline & {
  /** It follows from other steps or from a sample, so a run may bring something else. That holds for its parts too. */
  isInferred?: true
  /** What a sample had here. */
  example?: string | number | boolean
  /** Set on a column that holds numbers, and is text until the `fields` of that step give it a type. `odd` is a cell that is no plain number. */
  untyped?: { step: string; column: string; odd?: string }
  /** The same for a column of dates that are written as 31/01/2027 is. */
  untypedDate?: { step: string; column: string }
}

type Outline =
  | { kind: 'unknown' | 'string' | 'number' | 'boolean' | 'date' }
  | { kind: 'literal'; value: string | number | boolean | null }
  | { kind: 'list'; item: Shape }
  | { kind: 'record'; fields: Record<string, Shape>; others?: Shape }
  | { kind: 'union'; options: Shape[] }

/** No value could have the key at `depth` of a path. */
export type Absent = { kind: 'absent'; depth: number; hint: string; isInferred?: true }

export const UNKNOWN: Shape = { kind: 'unknown' }
export const STRING: Shape = { kind: 'string' }
export const NUMBER: Shape = { kind: 'number' }
export const BOOLEAN: Shape = { kind: 'boolean' }
export const NULL: Shape = { kind: 'literal', value: null }

export function recordOf(fields: Record<string, Shape>): Shape {
  return { kind: 'record', fields }
}

export function listOf(item: Shape): Shape {
  return { kind: 'list', item }
}

export function inferred(shape: Shape): Shape {
  return shape.kind === 'unknown' ? shape : { ...shape, isInferred: true }
}

/** What it may be, with no union among them. */
export function optionsOf(shape: Shape): Shape[] {
  return shape.kind === 'union' ? shape.options.flatMap(optionsOf) : [shape]
}

const MOST_OPTIONS = 24

/** Unknown if one of them is, or there is none. */
export function anyOf(shapes: readonly Shape[]): Shape {
  const likeness = (shape: Shape): unknown => {
    if (shape.kind === 'record') return shape.fields
    return shape.kind === 'list' ? shape.item : shape.kind === 'literal' ? JSON.stringify(shape.value) : shape.kind
  }
  const options = Array.from(Map.groupBy(shapes.flatMap(optionsOf), likeness).values(), ([first = UNKNOWN]) => first)
  const [first, another] = options
  if (!first || options.length > MOST_OPTIONS || options.some(({ kind }) => kind === 'unknown')) return UNKNOWN
  return another ? { kind: 'union', options } : first
}

/** Unknown where it is no list. */
export function itemOf(shape: Shape): Shape {
  const found = shapeAt(shape, [0])
  return found.kind === 'absent' ? UNKNOWN : found
}

/** A string is a step's text, and leaves its data null. */
export function asData(shape: Shape): Shape {
  if (shape.kind === 'union') return { kind: 'union', options: shape.options.map(asData) }
  const isText = shape.kind === 'literal' ? typeof shape.value === 'string' : ['string', 'date'].includes(shape.kind)
  return isText ? NULL : shape
}

/** A key that may be left out reads as null. */
export function orNull(shape: Shape): Shape {
  return { kind: 'union', options: [shape, NULL] }
}

export function describeShape(shape: Shape): string {
  if (shape.kind === 'literal') return JSON.stringify(shape.value)
  if (shape.kind === 'union') return oneOf([...new Set(optionsOf(shape).map(describeShape))])
  const names = { unknown: 'anything', string: 'text', boolean: 'true or false', date: 'a date such as 2027-01-31' }
  return own(names, shape.kind) ?? `a ${shape.kind}`
}

/** Why a value does not fit a shape, or undefined if it does. `name` is what the message calls the value. */
export function misfit(shape: Shape, value: Json, name: string): string | undefined {
  if (shape.kind === 'list' && Array.isArray(value)) {
    return firstOf(value.entries(), ([index, item]) => misfit(shape.item, item, `${name}[${index}]`))
  }
  if (shape.kind === 'record' && isObject(value)) {
    return firstOf(new Set([...Object.keys(shape.fields), ...Object.keys(value)]), (key) => {
      const fault = misfit(own(shape.fields, key) ?? shape.others ?? UNKNOWN, own(value, key) ?? null, `${name}.${key}`)
      return fault && !Object.hasOwn(value, key) ? `${name}.${key} is missing.` : fault
    })
  }
  if (shape.kind === 'union') {
    const faults = shape.options.map((option) => misfit(option, value, name))
    if (faults.includes(undefined)) return undefined
    // A list or record of the right kind has a fault of its own that says more.
    const alike = shape.options.findIndex(
      ({ kind }) => kind === (Array.isArray(value) ? 'list' : isObject(value) && 'record'),
    )
    if (alike >= 0) return faults[alike]
  }
  return fitsPlainly(shape, value) ? undefined : `${name} needs ${describeShape(shape)}, but is ${described(value)}.`
}

function firstOf<T>(items: Iterable<T>, fault: (item: T) => string | undefined): string | undefined {
  return Iterator.from(items).map(fault).find(Boolean)
}

function fitsPlainly(shape: Shape, value: Json): boolean {
  if (shape.kind === 'literal') return shape.value === value
  if (shape.kind === 'date') return typeof value === 'string' && (isDate(value) || parseMoment(value) !== undefined)
  return shape.kind === 'unknown' || shape.kind === typeof value
}

/** The shape at the end of a path, or why no value could have that path. */
export function shapeAt(shape: Shape, path: KeyPath): Shape | Absent {
  let current = shape
  let isInferred = false
  for (const [depth, key] of path.entries()) {
    const options = optionsOf(current)
    isInferred ||= [current, ...options].some((option) => option.isInferred)
    const found = options.flatMap((option) => {
      if (option.kind === 'record') return own(option.fields, `${key}`) ?? option.others ?? []
      if (option.kind === 'list') return typeof key === 'number' ? option.item : []
      return option.kind === 'unknown' ? UNKNOWN : []
    })
    const [first] = found
    if (!first) {
      const keys = options.flatMap((option) => (option.kind === 'record' ? Object.keys(option.fields) : []))
      return {
        kind: 'absent',
        depth,
        hint: suggestion(`${key}`, [...new Set(keys)]),
        ...(isInferred && { isInferred }),
      }
    }
    current = found.length === 1 ? first : { kind: 'union', options: found }
  }
  return isInferred ? inferred(current) : current
}

/** Whether some value could be of both shapes. It looks no deeper than their kinds. */
export function couldFit(given: Shape, wanted: Shape): boolean {
  const kinds = (shape: Shape): string[] => {
    if (shape.isInferred) return ['unknown']
    if (shape.kind === 'union') return shape.options.flatMap(kinds)
    if (shape.kind === 'literal') return [shape.value === null ? 'null' : typeof shape.value]
    return [shape.kind === 'date' ? 'string' : shape.kind]
  }
  const [a, b] = [kinds(given), kinds(wanted)]
  return [...a, ...b].includes('unknown') || a.some((kind) => b.includes(kind))
}

export function isFileShape(shape: Shape): boolean {
  return shape.kind === 'record' && Object.hasOwn(shape.fields, '$file')
}
