import { hasTemplate } from '../../expr/template.ts'
import { unusedName } from '../../flow/file/name.ts'
import { isObject, type Json, type JsonObject, mapValues } from '../../value.ts'
import { buttonComponents, type Form, fieldNameOf } from '../form.ts'
import { childIdsOf } from '../parts.ts'
import { keysOf, pointerTo, valueAt, withValue } from '../pointer.ts'
import { FIELD_TYPES, type FieldType, hasOptions } from './field-types.ts'
import { nameFrom } from './names.ts'
import {
  type ButtonEntry,
  checksOf,
  childrenOf,
  componentOf,
  type Entry,
  type FieldEntry,
  isRequiredCheck,
  type Outline,
  optionLabel,
} from './outline.ts'

// Each change touches only the keys that it is about, so whatever else a form has stays as it was written.

type Changes = Record<string, Json | undefined>

function merged(record: JsonObject, changes: Changes): JsonObject {
  const entries = Object.entries({ ...record, ...changes })
  return Object.fromEntries(entries.filter((entry): entry is [string, Json] => entry[1] !== undefined))
}

function withKeys(form: Form, id: Json | undefined, changes: Changes): Form {
  return { ...form, components: form.components.map((one) => (one.id === id ? merged(one, changes) : one)) }
}

function withChildren(form: Form, holder: string, change: (children: string[]) => string[]): Form {
  return withKeys(form, holder, { children: change(childrenOf(componentOf(form, holder)) ?? []) })
}

function freeId({ components }: Form, base: string): string {
  return unusedName(base, new Set(components.map(({ id }) => `${id}`)))
}

function withId(form: Form, from: string, wanted: string): Form {
  const to = freeId(form, wanted)
  const components = withKeys(form, from, { id: to }).components.map((component) =>
    childIdsOf(component).reduce(
      (one, { id, at }) => (id === from ? withValue(one, pointerTo(at), to) : one),
      component,
    ),
  )
  return { ...form, components }
}

/** The names that the form's values, or else its buttons, have. */
export function namesIn({ components, data = {} }: Form, kind: 'field' | 'button'): Set<string> {
  if (kind === 'field') return new Set([...Object.keys(data), ...components.flatMap((one) => fieldNameOf(one) ?? [])])
  return new Set(components.flatMap((one) => valueAt(one, ['action', 'event', 'name']) ?? []).map(String))
}

export function withOpening(form: Form, name: string, value: Json | undefined): Form {
  return { ...form, data: merged(form.data ?? {}, { [name]: value }) }
}

/** Puts a component after the last entry, which is above the buttons. */
function withEntry(form: Form, { column, entries }: Outline, component: JsonObject): Form {
  const last = entries.at(-1)?.id
  const shown = new Set([column, ...entries.map(({ id }) => id)])
  const place = form.components.findLastIndex(({ id }) => shown.has(`${id}`)) + 1
  return withChildren({ ...form, components: form.components.toSpliced(place, 0, component) }, column, (children) =>
    children.toSpliced(last === undefined ? 0 : children.lastIndexOf(last) + 1, 0, `${component.id}`),
  )
}

const FIRST_OPTIONS = ['First option', 'Second option']

export function addField(form: Form, outline: Outline, type: FieldType): Form {
  const { label, keys, blank } = FIELD_TYPES[type]
  const name = nameFrom(label, namesIn(form, 'field'), 'field')
  const field = {
    id: freeId(form, name),
    ...keys,
    label,
    ...(hasOptions(type) && { options: FIRST_OPTIONS }),
    value: { path: pointerTo([name]) },
  }
  return withOpening(withEntry(form, outline, field), name, blank)
}

export function addText(form: Form, outline: Outline): Form {
  return withEntry(form, outline, { id: freeId(form, 'words'), component: 'Text', text: '' })
}

export function addButton(form: Form, { column, buttons }: Outline): Form {
  const name = nameFrom('', namesIn(form, 'button'), 'button')
  const [id, last] = [freeId(form, name), buttons.at(-1)]
  const added = buttonComponents(name, 'Button', { id, child: freeId(form, `${id}-label`), isMain: !last })
  if (last) {
    const components = [...form.components, ...added]
    return withChildren({ ...form, components }, last.holder, (ids) => ids.toSpliced(ids.indexOf(last.id) + 1, 0, id))
  }
  const row = { id: freeId(form, 'buttons'), component: 'Row', children: [id] }
  return withChildren({ ...form, components: [...form.components, row, ...added] }, column, (ids) => [...ids, row.id])
}

export function withLabel(form: Form, { id, kind }: Entry, label: string): Form {
  if (kind === 'button') return withKeys(form, componentOf(form, id)?.child, { text: label })
  return withKeys(form, id, kind === 'text' ? { text: label } : { label })
}

/** Every binding to a value, or to a part of it, goes to its new name. */
function rebound(value: Json, from: string, to: string): Json {
  if (Array.isArray(value)) return value.map((item) => rebound(item, from, to))
  if (!isObject(value)) return value
  return mapValues(value, (inner, key) => {
    const [first, ...rest] = key === 'path' && typeof inner === 'string' && inner.startsWith('/') ? keysOf(inner) : []
    return first === from ? pointerTo([to, ...rest]) : rebound(inner, from, to)
  })
}

/** `name` has no `nameFault`. An id that was the old name follows. */
export function withName(form: Form, entry: FieldEntry | ButtonEntry, name: string): Form {
  const { id, name: old } = entry
  if (name === old) return form
  let renamed: Form
  if (entry.kind === 'button') {
    const { action = null, child } = componentOf(form, id) ?? {}
    renamed = withKeys(form, id, withValue({ action }, '/action/event/name', name))
    if (child === `${old}-label`) renamed = withId(renamed, child, `${name}-label`)
  } else {
    const values = Object.entries(form.data ?? {}).map(([key, value]) => [key === old ? name : key, value])
    const components = form.components.map((one) => mapValues(one, (value) => rebound(value, old, name)))
    renamed = { ...form, components, ...(form.data && { data: Object.fromEntries(values) }) }
  }
  return id === old ? withId(renamed, id, name) : renamed
}

const OWN_KEYS: Record<string, string[]> = {
  TextField: ['validationRegexp'],
  DateTimeInput: ['min', 'max'],
  ChoicePicker: ['options', 'displayStyle', 'filterable'],
}

export function withType(form: Form, { id, name, type: old, opening }: FieldEntry, type: FieldType): Form {
  const [{ keys, blank }, { component }] = [FIELD_TYPES[type], FIELD_TYPES[old].keys]
  const isAlike = keys.component === component
  const dropped = ['variant', 'enableDate', 'enableTime', ...((!isAlike && OWN_KEYS[component]) || [])]
  const retyped = withKeys(form, id, {
    ...Object.fromEntries(dropped.map((key) => [key, undefined])),
    ...keys,
    ...(hasOptions(type) && !isAlike && { options: FIRST_OPTIONS }),
  })
  const stillFits = typeof opening === 'string' && (hasTemplate(opening) || (isAlike && blank === ''))
  return stillFits ? retyped : withOpening(retyped, name, blank)
}

export function withRequired(form: Form, { id, type }: FieldEntry, isRequired: boolean): Form {
  const field = componentOf(form, id) ?? {}
  const message = type === 'tick' ? 'Tick this.' : hasOptions(type) ? 'Make a choice.' : 'Fill this in.'
  const checks = [
    ...(isRequired ? [{ call: 'required', args: { value: field.value ?? null }, message }] : []),
    ...checksOf(field).filter((check) => !isRequiredCheck(check, field)),
  ]
  return withKeys(form, id, { checks: checks.length > 0 ? checks : undefined })
}

export function withHelp(form: Form, { id }: FieldEntry, help: string): Form {
  const { accessibility: before } = componentOf(form, id) ?? {}
  const accessibility = merged(isObject(before) ? before : {}, { description: help || undefined })
  return withKeys(form, id, { accessibility: Object.keys(accessibility).length > 0 ? accessibility : undefined })
}

export function withOptions(form: Form, { id }: FieldEntry, options: Json[] | string): Form {
  return withKeys(form, id, { options })
}

/** An option with a value of its own keeps it, since a link may go by that. */
export function relabelled(option: Json, label: string): Json {
  if (isObject(option)) return { ...option, label }
  return typeof option === 'number' && optionLabel(Number(label)) === label ? Number(label) : label
}

/** Only one button is the main one. */
export function withMain(form: Form, { buttons }: Outline, { id }: ButtonEntry, isMain: boolean): Form {
  const plain = buttons
    .filter((button) => button.isMain)
    .reduce((changed, button) => withKeys(changed, button.id, { variant: undefined }), form)
  return isMain ? withKeys(plain, id, { variant: 'primary' }) : plain
}

/** Puts one of a list's entries in the place of another. The places stay, and the entries change among them. */
export function moved(form: Form, list: readonly Entry[], from: number, to: number): Form {
  const ids = list.map(({ id }) => id)
  const order = ids.toSpliced(from, 1).toSpliced(to, 0, ...ids.slice(from, from + 1))
  return [...new Set(list.map(({ holder }) => holder))].reduce(
    (changed, holder) =>
      withChildren(changed, holder, (children) => children.map((id) => order[ids.indexOf(id)] ?? id)),
    form,
  )
}

function idsUnder(form: Form, top: string): Set<string> {
  const found = new Set([top])
  for (const id of found) for (const child of childIdsOf(componentOf(form, id) ?? {})) found.add(child.id)
  return found
}

/** What only it held goes with it, and so does the value of a field that nothing else is bound to. */
export function removed(form: Form, { column }: Outline, entry: Entry): Form {
  const isLastInRow = entry.holder !== column && childrenOf(componentOf(form, entry.holder))?.length === 1
  const [holder, gone] = isLastInRow ? [column, entry.holder] : [entry.holder, entry.id]
  const cut = withChildren(form, holder, (children) => children.filter((id) => id !== gone))
  const doomed = idsUnder(form, gone).difference(idsUnder(cut, 'root'))
  const left = { ...cut, components: cut.components.filter(({ id }) => !doomed.has(`${id}`)) }
  if (entry.kind !== 'field') return left
  const isStillBound = JSON.stringify(left.components).includes(`"path":${JSON.stringify(pointerTo([entry.name]))}`)
  return isStillBound ? left : withOpening(left, entry.name, undefined)
}
