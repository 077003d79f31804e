import { DataContext, SurfaceModel } from '@a2ui/web_core/v0_9'
import { Refusal } from '../errors.ts'
import { isObject, type Json, type JsonObject, type KeyPath, mapValues, toText } from '../value.ts'
import { grouped } from '../wording.ts'
import { catalog } from './catalog.ts'
import { keysOf, pointerTo, valueAt } from './pointer.ts'
import { standardComponent } from './standard.ts'

const MOST_PARTS = 20_000

export const FIELD_KINDS = ['TextField', 'CheckBox', 'ChoicePicker', 'Slider', 'DateTimeInput']

/** A component in its place in a form. One in a list is there once for each row. */
export interface Part {
  id: string
  kind: string
  /** Where its row's data is, or `/` outside any list. */
  row: string
  /** Its properties, with bindings and functions worked out. */
  props: JsonObject
  /** Where a field keeps its value. */
  path?: string
  children: Part[]
}

export type FieldPart = Part & { path: string }

export function textOf(value: Json | undefined): string {
  return toText(value ?? '')
}

export function itemsOf(value: Json | undefined): Json[] {
  return Array.isArray(value) ? value : []
}

/** The ids that a component holds, each with the way to it. */
export function childIdsOf(component: JsonObject): { id: string; at: KeyPath }[] {
  const places: KeyPath[] = [
    ['child'],
    ['trigger'],
    ['content'],
    ['children', 'componentId'],
    ...itemsOf(component.children).map((_, index) => ['children', index]),
    ...itemsOf(component.tabs).map((_, index) => ['tabs', index, 'child']),
  ]
  return places.flatMap((at) => {
    const id = valueAt(component, at)
    return typeof id === 'string' ? [{ id, at }] : []
  })
}

function resolve(value: Json, context: DataContext): Json {
  return context.resolveDynamicValue<Json | undefined>(value as Parameters<DataContext['resolveSignal']>[0]) ?? null
}

/** An action is taken apart, since a key of its context may be called "path" and be no binding. */
function resolveAction(action: Json, context: DataContext): Json {
  const name = valueAt(action, ['event', 'name'])
  const sent = valueAt(action, ['event', 'context'])
  if (name !== undefined) return { name, context: isObject(sent) ? mapValues(sent, (v) => resolve(v, context)) : {} }
  return { url: resolve(valueAt(action, ['functionCall', 'args', 'url']) ?? null, context) }
}

/** The tree that some components make of some data, from its root. What a template has yet to fill is left out. */
export function layOut(components: JsonObject[], data: JsonObject): Part {
  const byId = new Map(components.map((component) => [component.id, standardComponent(component)]))
  const surface = new SurfaceModel('form', catalog)
  surface.dataModel.set('/', data)
  let count = 0

  function partOf(id: string, context: DataContext): Part {
    if (++count > MOST_PARTS) {
      throw new Refusal(`The form has more than ${grouped(MOST_PARTS)} parts. Show fewer rows in it.`)
    }
    const component = byId.get(id) ?? {}
    const { children, ...written } = component
    const kind = textOf(component.component)
    const binding = FIELD_KINDS.includes(kind) ? valueAt(component, ['value', 'path']) : undefined
    const rows = isObject(children)
      ? itemsOf(resolve({ path: textOf(children.path) }, context)).map((_, index) =>
          context.nested(textOf(children.path)).nested(String(index)),
        )
      : [context]
    return {
      id,
      kind,
      row: context.path,
      props: mapValues(written, (value, key) => (key === 'action' ? resolveAction : resolve)(value, context)),
      path: typeof binding === 'string' ? pointerTo(keysOf(context.nested(binding).path)) : undefined,
      children: rows.flatMap((row) => childIdsOf(component).map((child) => partOf(child.id, row))),
    }
  }

  return partOf('root', new DataContext(surface, '/'))
}

/** A part and all that it holds, in reading order. */
export function partsOf(part: Part): Part[] {
  return [part, ...part.children.flatMap(partsOf)]
}

export function fieldsOf(root: Part): FieldPart[] {
  return partsOf(root).filter((part): part is FieldPart => part.path !== undefined)
}

/** The name of the event that a button sends. */
export function actionOf({ props }: Part): string | undefined {
  const name = valueAt(props, ['action', 'name'])
  return typeof name === 'string' ? name : undefined
}

export function contextOf({ props }: Part): JsonObject {
  const context = valueAt(props, ['action', 'context'])
  return isObject(context) ? context : {}
}

/** The buttons that answer. One that opens a modal does only that. */
export function buttonsOf(part: Part): Part[] {
  if (part.kind === 'Button') return actionOf(part) === undefined ? [] : [part]
  return part.children.slice(part.kind === 'Modal' ? 1 : 0).flatMap(buttonsOf)
}

export function optionsOf({ props }: Part): { label: string; value: string }[] {
  // In a preview, a template stands in for the options that it will give.
  const options = typeof props.options === 'string' ? [props.options] : itemsOf(props.options)
  return options.map((option) =>
    isObject(option)
      ? { label: textOf(option.label), value: textOf(option.value) }
      : { label: textOf(option), value: textOf(option) },
  )
}

export function labelOf(part: Part): string {
  const texts = partsOf(part).flatMap(({ kind, props }) => (kind === 'Text' ? [textOf(props.text)] : []))
  const label = textOf(part.props.label) || texts.join(' ') || textOf(valueAt(part.props, ['accessibility', 'label']))
  return label || actionOf(part) || part.id
}

/** A label that tells one row's part from the next's. */
export function nameOf(part: Part): string {
  const row = Number(keysOf(part.row).at(-1))
  return part.row === '/' ? labelOf(part) : `${labelOf(part)} (row ${row + 1})`
}
