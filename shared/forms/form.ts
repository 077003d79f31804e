import { type JsonObject, mapValues, toText } from '../value.ts'
import { keysOf, valueAt } from './pointer.ts'
import { standardComponent } from './standard.ts'

// Nothing here imports the A2UI library, which is slow to load and which most runs never need.

/** A2UI v0.9 components, and the values that they open with. */
export type Form = { components: JsonObject[]; data?: JsonObject }

export type Answer = {
  /** The name of the pressed button's event. */
  action: string
  /** Values to set, over those that the form opened with. */
  data: JsonObject
  /** Which button it was, where several have the same action: its id, and its row's path in a list. */
  source?: { component: string; path: string }
}

/** Why an answer is refused. `component` is the id of the field at fault, if one is, and `path` its row's in a list. */
export type AnswerFault = { component: string | null; path?: string; message: string }

/** The action that ends a workflow, unless something later reads it. */
export const REJECT = 'reject'

export const CATALOG_ID = 'https://a2ui.org/specification/v0_9/catalogs/basic/catalog.json'

/** The name that a field's value has in the answer, unless it lies deeper than that. */
export function fieldNameOf(component: JsonObject): string | undefined {
  const path = component.component === 'Button' ? undefined : valueAt(component, ['value', 'path'])
  const keys = typeof path === 'string' && path.startsWith('/') && !path.includes('{{') ? keysOf(path) : []
  return keys.length === 1 ? keys[0] : undefined
}

/** A2UI's clients look for a list where a choice is kept. */
function withChoicesAsLists({ components, data = {} }: Form): JsonObject {
  const names = components.filter(({ component }) => component === 'ChoicePicker').map(fieldNameOf)
  return mapValues(data, (value, name) => {
    if (!names.includes(name) || Array.isArray(value)) return value
    return value === null || value === '' ? [] : [toText(value)]
  })
}

/** The standard messages that draw a form in any A2UI client. */
export function formMessages(surfaceId: string, form: Form): JsonObject[] {
  const [{ components }, data] = [form, withChoicesAsLists(form)]
  return [
    { version: 'v0.9', createSurface: { surfaceId, catalogId: CATALOG_ID, sendDataModel: true } },
    { version: 'v0.9', updateComponents: { surfaceId, components: components.map(standardComponent) } },
    { version: 'v0.9', updateDataModel: { surfaceId, path: '/', value: data } },
  ]
}

export function buttonComponents(
  name: string,
  text: string,
  { id = name, child = `${id}-label`, isMain = false }: { id?: string; child?: string; isMain?: boolean },
): JsonObject[] {
  return [
    { id, component: 'Button', child, ...(isMain && { variant: 'primary' }), action: { event: { name } } },
    { id: child, component: 'Text', text },
  ]
}

/** A form of buttons under some fields. `buttons` has each action's label, and the first is the main one if it `hasMain`. */
export function simpleForm(
  buttons: Record<string, string>,
  fields: JsonObject[] = [],
  data: JsonObject = {},
  hasMain = true,
): Form {
  const actions = Object.entries(buttons)
  const components: JsonObject[] = [
    { id: 'root', component: 'Column', children: [...fields.map(({ id }) => String(id)), 'buttons'] },
    ...fields,
    { id: 'buttons', component: 'Row', children: actions.map(([name]) => name) },
    ...actions.flatMap(([name, text], index) => buttonComponents(name, text, { isMain: hasMain && index === 0 })),
  ]
  return { components, data }
}

/** What a step asks when it has no form of its own. */
export const DEFAULT_FORM = simpleForm(
  { approve: 'Approve', reject: 'Reject' },
  [{ id: 'note', component: 'TextField', label: 'Note', variant: 'longText', value: { path: '/note' } }],
  { note: '' },
)
