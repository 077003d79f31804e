import { spell } from '../../expr/reads.ts'
import { unusedName } from '../../flow/file/name.ts'
import { isFileShape, optionsOf, type Shape } from '../../schema/shape.ts'
import type { Json, JsonObject, KeyPath } from '../../value.ts'
import { type Form, simpleForm } from '../form.ts'
import { pointerTo } from '../pointer.ts'
import { FIELD_TYPES, type FieldType } from './field-types.ts'
import { labelFrom, nameFault, nameFrom } from './names.ts'

const BUTTONS = { approve: 'Approve', reject: 'Reject' }
const TYPES_BY_KIND: Partial<Record<Shape['kind'], FieldType>> = {
  string: 'text',
  unknown: 'text',
  number: 'number',
  date: 'date',
  boolean: 'tick',
}

const presentIn = (shape: Shape): Shape[] =>
  optionsOf(shape).filter((option) => option.kind !== 'literal' || option.value !== null)

/** The values that it can have, if they are listed. */
function listedIn(shape: Shape): Json[] | undefined {
  const values = presentIn(shape).map((one) => (one.kind === 'literal' ? one.value : false))
  return values.length > 0 && !values.some((value) => typeof value === 'boolean') ? values : undefined
}

function controlFor(shape: Shape): JsonObject | undefined {
  const [first, another] = presentIn(shape)
  const options = listedIn(first?.kind === 'list' ? first.item : shape)
  if (options) return { ...FIELD_TYPES[first?.kind === 'list' ? 'choices' : 'choice'].keys, options }
  const isTick = first?.kind === 'literal' && typeof first.value === 'boolean'
  const type = isTick ? 'tick' : first && !another ? TYPES_BY_KIND[first.kind] : 'text'
  return type && FIELD_TYPES[type].keys
}

/** Each key of a record, with the name of its value in a form, and its field if the value is a plain one. */
export function correctionsOf(shape: Shape): { key: string; name: string; field: JsonObject | undefined }[] {
  const record = presentIn(shape).find((option) => option.kind === 'record')
  if (!record || isFileShape(record)) return []
  const names = new Set(Object.keys(record.fields))
  const ids = new Set(simpleForm(BUTTONS).components.map(({ id }) => `${id}`))
  return Object.entries(record.fields).map(([key, inner]) => {
    const name = nameFault(key, new Set()) ? nameFrom(key, names, 'field') : key
    const [id, control] = [unusedName(name, ids), controlFor(inner)]
    names.add(name)
    ids.add(id)
    return {
      key,
      name,
      field: control && { id, ...control, label: labelFrom(key), value: { path: pointerTo([name]) } },
    }
  })
}

/**
 * A form with a field for each plain value of the record at `source`, which opens with that value. Its lists and
 * records have none, and pass through. Undefined if no field is known.
 */
export function correctingForm(shape: Shape, source: KeyPath): Form | undefined {
  const corrections = correctionsOf(shape)
  const fields = corrections.flatMap(({ field }) => (field ? [field] : []))
  const data = Object.fromEntries(corrections.map(({ key, name }) => [name, `{{ ${spell([...source, key])} }}`]))
  return fields.length > 0 ? simpleForm(BUTTONS, fields, data) : undefined
}
