import { textOf } from '../flow/canvas/model.ts'
import type { WorkspaceInfo } from '../flow/check/workspace-info.ts'
import { type Schema, workflowSchema } from '../flow/file/json-schema.ts'
import { spotAt } from '../flow/file/settings-of.ts'
import { MATH_MODULE } from '../functions/math.ts'
import { describeShape } from '../schema/shape.ts'
import { FIELD_TYPES } from '../schema/type-text.ts'
import { isObject, type Json, type JsonObject, type KeyPath, own } from '../value.ts'
import type { Cursor } from './cursor.ts'
import { entriesIn } from './site.ts'

// The keys and values that can stand at a place in the file.

export interface Word {
  word: string
  title?: string
  help?: string
}

let fileSchema: Schema | undefined

/** A schema with its alternatives, and with what the value's `type` adds. */
function branches(schema: Schema, value: Json | undefined): Schema[] {
  const type = isObject(value) ? textOf(value.type) : ''
  const typed = schema.allOf?.filter((rule) => new RegExp(rule.if.properties?.type?.pattern ?? '').test(type)) ?? []
  return [schema, ...(schema.anyOf ?? []), ...typed.map(({ then }) => then)]
}

function reach(file: JsonObject, path: KeyPath): { schemas: Schema[]; value: Json | undefined } {
  fileSchema ??= workflowSchema()
  let [schemas, value]: [Schema[], Json | undefined] = [[fileSchema], file]
  for (const key of path) {
    const inner: Json | undefined = Array.isArray(value)
      ? value[Number(key)]
      : isObject(value)
        ? own(value, `${key}`)
        : undefined
    schemas = schemas
      .flatMap<Schema>(({ items, properties = {} }) => (typeof key === 'number' ? items : own(properties, key)) ?? [])
      .flatMap((schema) => branches(schema, inner))
    value = inner
  }
  return { schemas, value }
}

/** Those that are required come first, and then a step's own. */
export function keysAt({ around, path }: Cursor, info: WorkspaceInfo): (Word & { isThere: boolean })[] {
  const { schemas, value } = reach(around, path)
  const { entry, setting } = spotAt(around, path)
  const parameters = (path.length === 3 && setting?.parameters?.(entry, info)) || []
  const required = schemas.flatMap((schema) => schema.required ?? [])
  const described = schemas
    .toReversed()
    .flatMap(({ properties = {} }) => Object.entries(properties))
    .filter(([, schema]) => Object.keys(schema).length > 0)
  return [
    ...parameters.map(({ name, shape, description }) => ({
      word: name,
      title: describeShape(shape),
      help: description,
    })),
    ...described.map(([word, { title, description }]) => ({ word, title, help: description })),
  ]
    .sort((a, b) => Number(required.includes(b.word)) - Number(required.includes(a.word)))
    .map((key) => ({ ...key, isThere: isObject(value) && Object.hasOwn(value, key.word) }))
}

/** `file` is the last whole reading, which has the other steps. */
export function valuesAt({ around, path }: Cursor, file: JsonObject, info: WorkspaceInfo): Word[] {
  const { owner, entry, key, setting } = spotAt(around, path)
  if (owner === 'link' && (key === 'from' || key === 'to'))
    return entriesIn(file.nodes).map(({ id, title, type }) => ({ word: textOf(id), title: textOf(title ?? type) }))

  const names = [
    ...(setting?.options?.(entry, info) ?? []),
    ...(setting?.control === 'workflow' ? Object.keys(info.workflows) : []),
    ...(setting?.control === 'module' ? new Set([MATH_MODULE, ...Object.keys(info.modules)]) : []),
    ...(setting?.control === 'fields' && path.at(-1) === 'type' ? FIELD_TYPES : []),
  ]
  const choices = reach(around, path).schemas.flatMap(({ type, enum: words = [], enumDescriptions }): Word[] => {
    if (type === 'boolean') return [{ word: 'true' }, { word: 'false' }]
    return words.map((word, place) => {
      const [title, ...help] = enumDescriptions?.[place]?.split(': ') ?? []
      return { word, title: title === word ? undefined : title, help: help.join(': ') }
    })
  })
  return [...names.map((word) => ({ word })), ...choices]
}
