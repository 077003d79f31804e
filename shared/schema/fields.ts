import { z } from 'zod'
import { messageOf } from '../errors.ts'
import { isFile } from '../files/record.ts'
import { FILE } from '../files/shape.ts'
import { type Json, type JsonObject, own } from '../value.ts'
import { described, suggestion } from '../wording.ts'
import { anyValue, flag, group, listOf, text } from './schemas.ts'
import { misfit, orNull, recordOf, type Shape } from './shape.ts'
import { NAMED, parseTypeText } from './type-text.ts'

const plainField = group({
  name: text.pipe(z.string().min(1, 'needs text.')),
  type: text.optional(),
  description: text.optional(),
  label: text.optional(),
  unit: text.optional(),
  options: listOf(z.union([z.string(), z.number(), z.boolean()], 'needs text or a number.')).optional(),
  default: anyValue.optional(),
  optional: flag.optional(),
})

/** A named, typed value, such as one of a workflow's inputs. */
export type Field = z.output<typeof plainField>

function holdsFile(shape: Shape): boolean {
  if (shape === FILE) return true
  if (shape.kind === 'record') return Object.values(shape.fields).some(holdsFile)
  return shape.kind === 'list' ? holdsFile(shape.item) : shape.kind === 'union' && shape.options.some(holdsFile)
}

export const fieldList = listOf(plainField).superRefine((fields, context) => {
  const names = new Set<string>()
  for (const [index, field] of fields.entries()) {
    const complain = (key: string, message: string, known?: string[]): void =>
      context.addIssue({ code: 'custom', path: [index, key], message, params: { known } })
    if (names.has(field.name)) complain('name', `repeats "${field.name}". Give each its own name.`)
    names.add(field.name)
    try {
      const shape = declaredShape(field)
      const item = shape.kind === 'list' ? shape.item : shape
      if (item !== FILE && holdsFile(item))
        complain('type', 'can be file or file[], but cannot have one inside. Make the file an input of its own.')
      const stray = optionsOf(field)
        .map((option) => misfit(item, option, 'an option'))
        .find(Boolean)
      if (stray) complain('options', `does not fit: ${stray}`)
      const unfit =
        field.default === undefined ? undefined : misfit(shapeOfField(field), asMeant(field, field.default), 'it')
      if (unfit) complain('default', `does not fit: ${unfit}`)
    } catch (error) {
      complain('type', `is wrong: ${messageOf(error)}`, /^\w+$/.test(field.type ?? '') ? Object.keys(NAMED) : [])
    }
  }
})

/** Fields that a step reads out of a text or a table, neither of which can hold a file. */
export const readFieldList = fieldList.superRefine((fields, context) => {
  const message = 'cannot be file, which is only for a workflow’s inputs. For a file’s name, use string.'
  for (const [index, { type = '' }] of fields.entries())
    if (/^file(\[\])?$/i.test(type.trim())) context.addIssue({ code: 'custom', path: [index, 'type'], message })
})

export function declaredShape({ type = 'string' }: Field): Shape {
  return parseTypeText(type)
}

/** A number is read as text where the field holds text. */
export function asMeant<T extends Json>(field: Field, value: T): T | string {
  const shape = declaredShape(field)
  return typeof value === 'number' && (shape.kind === 'list' ? shape.item : shape).kind === 'string'
    ? String(value)
    : value
}

export function optionsOf(field: Field): (string | number | boolean)[] {
  return (field.options ?? []).map((option) => asMeant(field, option))
}

export function shapeOfField(field: Field): Shape {
  const declared = declaredShape(field)
  const options = optionsOf(field).map((value): Shape => ({ kind: 'literal', value }))
  const chosen: Shape = { kind: 'union', options }
  const shape: Shape =
    options.length === 0 ? declared : declared.kind === 'list' ? { kind: 'list', item: chosen } : chosen
  return field.optional ? orNull(shape) : shape
}

const shapes = new WeakMap<readonly Field[], Shape>()

/** The check asks once for each path that an expression reads. */
export function shapeOfFields(fields: readonly Field[]): Shape {
  const shape =
    shapes.get(fields) ?? recordOf(Object.fromEntries(fields.map((field) => [field.name, shapeOfField(field)])))
  shapes.set(fields, shape)
  return shape
}

export function isRequired(field: Field): boolean {
  return !field.optional && field.default === undefined
}

export function unknownInput(name: string, fields: readonly Field[]): string {
  return `There is no input "${name}".${suggestion(
    name,
    fields.map((field) => field.name),
  )}`
}

function notAFile(field: Field, value: Json): string | undefined {
  if (declaredShape(field) !== FILE || isFile(value) || (value === null && field.optional)) return undefined
  return `The input "${field.name}" needs a file, but is ${described(value)}.`
}

/** The inputs with their defaults filled in, and what is wrong with them, by name. */
export function readInputs(
  fields: readonly Field[],
  given: JsonObject,
): { values: JsonObject; faults: Map<string, string> } {
  const faults = new Map<string, string>()
  for (const name of Object.keys(given)) {
    if (!fields.some((field) => field.name === name)) faults.set(name, unknownInput(name, fields))
  }
  const values = fields.map((field): [string, Json] => {
    const value = asMeant(field, own(given, field.name) ?? field.default ?? null)
    const isMissing = value === null && isRequired(field) && !Object.hasOwn(given, field.name)
    const fault = isMissing
      ? `The input "${field.name}" is missing.`
      : (notAFile(field, value) ?? misfit(shapeOfField(field), value, `The input "${field.name}"`))
    if (fault) faults.set(field.name, fault)
    return [field.name, value]
  })
  return { values: Object.fromEntries(values), faults }
}
