import { isObject, isSame, type Json, type JsonObject, own, toText } from '../../value.ts'
import { type Form, fieldNameOf } from '../form.ts'
import { valueAt } from '../pointer.ts'
import { type FieldType, typeOfField } from './field-types.ts'

// A form as the builder shows it: one column of entries, and its buttons.

interface Placed {
  id: string
  /** The id of the column or row that has it among its children. */
  holder: string
}

export interface FieldEntry extends Placed {
  kind: 'field'
  type: FieldType
  name: string
  label: string
  help: string
  isRequired: boolean
  /** A text is a template that gives them. */
  options: Json[] | string
  opening: Json | undefined
  /** The messages of the checks that only the JSON shows. */
  otherChecks: string[]
}

export interface ButtonEntry extends Placed {
  kind: 'button'
  name: string
  label: string
  isMain: boolean
}

export type Entry =
  | FieldEntry
  | ButtonEntry
  | (Placed & { kind: 'text'; label: string })
  /** It can be moved and removed, and is otherwise left as it is. */
  | (Placed & { kind: 'other'; label: string })

export interface Outline {
  column: string
  entries: Entry[]
  buttons: ButtonEntry[]
}

export function componentOf({ components }: Form, id: Json | undefined): JsonObject | undefined {
  return components.find((component) => component.id === id)
}

/** Undefined where a list or a template gives them. */
export function childrenOf(component: JsonObject | undefined): string[] | undefined {
  const children = component?.children
  return Array.isArray(children) && children.every((id) => typeof id === 'string') ? children : undefined
}

export function checksOf({ checks }: JsonObject): Json[] {
  return Array.isArray(checks) ? checks : []
}

export function isRequiredCheck(check: Json, field: JsonObject): boolean {
  const condition = valueAt(check, ['condition']) ?? check
  return valueAt(condition, ['call']) === 'required' && isSame(valueAt(condition, ['args', 'value']), field.value)
}

export function optionLabel(option: Json): string {
  return toText((isObject(option) ? option.label : option) ?? '')
}

function fieldEntry(form: Form, field: JsonObject, placed: Placed): FieldEntry | undefined {
  const [type, name] = [typeOfField(field), fieldNameOf(field)]
  const { label = '', options = [], checks = [] } = field
  const help = valueAt(field, ['accessibility', 'description']) ?? ''
  const hasPlainOptions =
    typeof options === 'string' || (Array.isArray(options) && !options.some((one) => isObject(valueAt(one, ['label']))))
  if (!type || name === undefined || typeof label !== 'string' || typeof help !== 'string') return undefined
  if (!hasPlainOptions || !Array.isArray(checks)) return undefined
  const others = checks.filter((check) => !isRequiredCheck(check, field))
  return {
    ...placed,
    kind: 'field',
    type,
    name,
    label,
    help,
    isRequired: others.length < checks.length,
    options,
    opening: own(form.data ?? {}, name),
    otherChecks: others.map((check) => toText(valueAt(check, ['message']) ?? '')),
  }
}

function entryOf(form: Form, placed: Placed): Entry {
  const component = componentOf(form, placed.id) ?? {}
  const [name, face] = [valueAt(component, ['action', 'event', 'name']), componentOf(form, component.child)]
  if (component.component === 'Button' && typeof name === 'string' && typeof face?.text === 'string')
    return { ...placed, kind: 'button', name, label: face.text, isMain: component.variant === 'primary' }
  if (component.component === 'Text' && typeof component.text === 'string')
    return { ...placed, kind: 'text', label: component.text }
  const label = `${toText(component.component ?? 'Missing')} “${placed.id}”`
  return fieldEntry(form, component, placed) ?? { ...placed, kind: 'other', label }
}

const isButton = (entry: Entry): entry is ButtonEntry => entry.kind === 'button'

/** Undefined if the form is not one column at its top, alone or on a card. */
export function outlineOf(form: Form): Outline | undefined {
  const root = componentOf(form, 'root')
  const top = root?.component === 'Card' ? componentOf(form, root.child) : root
  const [column, children] = [top?.id, top?.component === 'Column' && childrenOf(top)]
  if (typeof column !== 'string' || !children) return undefined
  const all = children.flatMap((id): Entry[] => {
    const component = componentOf(form, id)
    const inRow = (component?.component === 'Row' && childrenOf(component)) || []
    const entries = inRow.map((inner) => entryOf(form, { id: inner, holder: id }))
    return entries.length > 0 && entries.every(isButton) ? entries : [entryOf(form, { id, holder: column })]
  })
  return { column, entries: all.filter((entry) => !isButton(entry)), buttons: all.filter(isButton) }
}
