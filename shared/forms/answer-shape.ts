import { hasTemplate } from '../expr/template.ts'
import { inferred, NUMBER, orNull, type Shape, STRING, UNKNOWN } from '../schema/shape.ts'
import { isObject, type Json, type JsonObject } from '../value.ts'
import type { Form } from './form.ts'
import { keysOf, valueAt } from './pointer.ts'
import { SINGLE_CHOICE } from './standard.ts'

function isWritten(value: Json | undefined): value is string {
  return typeof value === 'string' && !hasTemplate(value)
}

function oneOfThese(values: readonly (Json | undefined)[]): Shape {
  if (values.length === 0 || !values.every(isWritten)) return STRING
  return { kind: 'union', options: Array.from(new Set(values), (value) => ({ kind: 'literal', value })) }
}

function shapeOfField({ component, variant, options, enableDate }: JsonObject): Shape {
  if (component === 'CheckBox') return { kind: 'boolean' }
  if (component === 'Slider' || variant === 'number') return inferred(NUMBER)
  if (component === 'DateTimeInput' && enableDate) return inferred({ kind: 'date' })
  // A text field that opens with a number gives one.
  if (component !== 'ChoicePicker') return inferred(STRING)
  const values = Array.isArray(options) ? options.map((option) => (isObject(option) ? option.value : option)) : []
  if (variant !== SINGLE_CHOICE) return { kind: 'list', item: oneOfThese(values) }
  if (values.length > 0 && values.every(isWritten)) return orNull(oneOfThese(values))
  return inferred(values.some((value) => typeof value === 'number') ? NUMBER : STRING)
}

/** The keys that lead to something in a component, as far as no template stands in for them. */
function writtenAt(component: JsonObject, keys: string[]): Json | undefined {
  return keys.reduce((value: Json | undefined, key) => (isObject(value) ? value[key] : value), component)
}

/** What is known of a form's answer before its templates are filled in: its actions, and what its fields give. */
export function answerShape({ components }: Form): Shape {
  const actions = components.flatMap((component) => writtenAt(component, ['action', 'event', 'name']) ?? [])
  const contexts = components.flatMap((component) => writtenAt(component, ['action', 'event', 'context']) ?? [])
  const bound = Map.groupBy(components, (component) => valueAt(component, ['value', 'path']))
  const fields = Array.from(bound).flatMap(([path, boundToIt]): [string, Shape][] => {
    const [key, inner] = isWritten(path) && path.startsWith('/') ? keysOf(path) : []
    if (key === undefined || inner !== undefined) return []
    // What a button sends takes the place of a field's value.
    if (contexts.some((context) => !isObject(context) || Object.hasOwn(context, key))) return []
    const options = boundToIt.map(shapeOfField)
    const shape: Shape = { kind: 'union', options }
    return [[key, options.some(({ isInferred }) => isInferred) ? inferred(shape) : shape]]
  })
  return { kind: 'record', fields: { ...Object.fromEntries(fields), action: oneOfThese(actions) }, others: UNKNOWN }
}
