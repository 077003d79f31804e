import { anyOf, BOOLEAN, listOf, NUMBER, type Shape, STRING, UNKNOWN } from '../schema/shape.ts'
import { type Json, type JsonObject, mapValues, own } from '../value.ts'
import { listIn, objectIn, plainWords, resolved, textIn } from './references.ts'

const TYPES = ['string', 'integer', 'number', 'boolean', 'array', 'object'] as const

/** A JSON Schema with no references and no `allOf`. It has one `type`, or else `anyOf`, or it allows anything. */
export type Schema = {
  type?: (typeof TYPES)[number]
  anyOf?: Schema[]
  nullable?: true
  /** A field's label. That of a schema which is referred to names a type, and is left out. */
  title?: string
  description?: string
  format?: string
  enum?: Json[]
  default?: Json
  minimum?: number
  items?: Schema
  properties?: Record<string, Schema>
  required?: string[]
  additionalProperties?: Schema | false
}

/** Schemas refer to each other without end, so one is written out only as deep as keeps it within these. */
const DEEPEST = 10
const MOST_PARTS = 4000
const MOST_OPTIONS = 64

export const optionsIn = (schema: Schema): Schema[] => schema.anyOf ?? [schema]

function defined(schema: Schema): Schema {
  return Object.fromEntries(Object.entries(schema).filter(([, value]) => value !== undefined))
}

function either(options: Schema[]): Schema {
  const all = options.flatMap(optionsIn)
  return all.length > MOST_OPTIONS ? {} : all.length > 1 ? { anyOf: all } : (all[0] ?? {})
}

/** What fits both. */
function both(a: Schema, b: Schema): Schema {
  const words = { title: a.title ?? b.title, description: a.description ?? b.description }
  if (a.anyOf || b.anyOf) {
    const bare = (schema: Schema): Schema[] => schema.anyOf ?? [{ ...schema, title: undefined, description: undefined }]
    const agree = (one: Schema, other: Schema): boolean => !one.type || !other.type || one.type === other.type
    const options = bare(a).flatMap((one) => bare(b).flatMap((other) => (agree(one, other) ? both(one, other) : [])))
    return defined({ ...either(options), ...words, nullable: a.nullable ?? b.nullable })
  }
  const inBoth = (one: Schema | undefined, other: Schema | undefined): Schema | undefined =>
    one && other ? both(one, other) : (one ?? other)
  const properties = (a.properties ?? b.properties) && { ...a.properties, ...b.properties }
  return defined({
    ...defined(a),
    ...defined(b),
    ...words,
    items: inBoth(a.items, b.items),
    properties:
      properties &&
      mapValues(properties, (one, key) => inBoth(own(a.properties ?? {}, key), own(b.properties ?? {}, key)) ?? one),
    required: (a.required ?? b.required) && [...new Set([...(a.required ?? []), ...(b.required ?? [])])],
  })
}

function typesOf(part: JsonObject): Schema['type'][] {
  const named = [part.type ?? []].flat().map((type) => (type === 'file' ? 'string' : type))
  const known = TYPES.filter((type) => named.includes(type))
  if (known.length > 0) return known
  if (part.properties || Array.isArray(part.required)) return ['object']
  return [part.items ? 'array' : isBinary(part) ? 'string' : undefined]
}

function isBinary({ type, format, contentMediaType, contentEncoding }: JsonObject): boolean {
  return type === 'file' || format === 'binary' || (contentMediaType !== undefined && contentEncoding === undefined)
}

/** Takes a schema of Swagger 2, OpenAPI 3.0 or 3.1. A request has no properties that are `readOnly`. */
export function readSchema(document: JsonObject, root: Json | undefined, isRequest: boolean): Schema {
  let room = 0

  /** `way` has the references that led here, of which `here` are those of this very value. */
  function read(given: Json | undefined, depth: number, way: Json[], here: Json[] = []): Schema {
    const { $ref = [] } = objectIn(given)
    room -= 1
    if (room < 0 || depth < 0 || here.includes($ref) || way.filter((earlier) => earlier === $ref).length > 1) return {}
    const part = resolved(document, given)
    const inner = (schema: Json | undefined): Schema => read(schema, depth - 1, way.concat($ref))
    const beside = (schema: Json): Schema => read(schema, depth, way.concat($ref), here.concat($ref))
    const isNull = (schema: Json): boolean => objectIn(schema).type === 'null'
    const choices = [listIn(part.anyOf), listIn(part.oneOf)]
    const listed = part.const === undefined ? listIn(part.enum) : [part.const]
    const isNullable =
      [part.nullable, part['x-nullable']].includes(true) ||
      [part.type].flat().includes('null') ||
      choices.flat().some(isNull)

    function ofType(type: Schema['type']): Schema {
      const plain: Schema = {
        type,
        format: isBinary(part) ? 'binary' : textIn(part.format) || undefined,
        // Some put the values of a list's items on the list.
        enum: listed.length > 0 && type !== 'array' ? listed.filter((value) => value !== null) : undefined,
        minimum: typeof part.minimum === 'number' ? part.minimum : undefined,
      }
      if (type === 'array') return defined({ ...plain, items: inner(part.items) })
      if (type !== 'object') return defined(plain)
      const all = objectIn(part.properties)
      const isSent = (key: string): boolean => !isRequest || resolved(document, own(all, key)).readOnly !== true
      const keys = Object.keys(all).filter(isSent)
      const others = part.additionalProperties ?? (part.patternProperties && true)
      return defined({
        ...plain,
        properties: Object.fromEntries(keys.map((key) => [key, inner(all[key])])),
        required: listIn(part.required).map(String).filter(isSent),
        additionalProperties:
          others === undefined || (others === false && part.patternProperties)
            ? undefined
            : others !== false && inner(others),
      })
    }

    const itself = defined({
      ...either(typesOf(part).map(ofType)),
      nullable: isNullable || undefined,
      default: part.default ?? undefined,
      ...(isRequest && {
        title: plainWords(objectIn(given).title, 60),
        description: plainWords(part.description, 300),
      }),
    })
    const alternatives = choices.map((options) => either(options.filter((one) => !isNull(one)).map(beside)))
    const others = [...listIn(part.allOf).map(beside), ...alternatives]
    return others.filter((other) => Object.keys(other).length > 0).reduce(both, itself)
  }

  for (let depth = DEEPEST; ; depth -= 1) {
    room = MOST_PARTS
    const schema = read(root, depth, [])
    if (room >= 0 || depth === 1) return schema
  }
}

/** Those of all its options. One is needed only if every option needs it. */
export function propertiesOf(schema: Schema): { name: string; schema: Schema; isRequired: boolean }[] {
  const records = optionsIn(schema).filter(({ type }) => type === 'object')
  const named = Map.groupBy(
    records.flatMap(({ properties = {} }) => Object.entries(properties)),
    ([name]) => name,
  )
  return Array.from(named, ([name, found]) => {
    const distinct = [...new Map(found.map(([, one]) => [JSON.stringify(one), one])).values()]
    return {
      name,
      schema: { description: distinct[0]?.description, ...either(distinct) },
      isRequired: records.every(({ required }) => required?.includes(name)),
    }
  })
}

const PLAIN_SHAPES = { string: STRING, integer: NUMBER, number: NUMBER, boolean: BOOLEAN }

/** A record that lists its properties is taken to have no others, unless it says so. */
export function shapeOfSchema(schema: Schema): Shape {
  const { type, items = {}, additionalProperties: others } = schema
  if (schema.anyOf && !schema.anyOf.every((option) => option.type === 'object'))
    return anyOf(schema.anyOf.map(shapeOfSchema))
  if (type === 'array') return listOf(shapeOfSchema(items))
  if (type !== 'object' && !schema.anyOf) return type ? PLAIN_SHAPES[type] : UNKNOWN
  const isOpen = optionsIn(schema).some(
    ({ properties = {}, additionalProperties }) => additionalProperties || Object.keys(properties).length === 0,
  )
  return {
    kind: 'record',
    fields: Object.fromEntries(propertiesOf(schema).map((one) => [one.name, shapeOfSchema(one.schema)])),
    ...(isOpen && { others: shapeOfSchema(others || {}) }),
  }
}

/** Such as `integer`, `file` or `string[]`. */
export function typeTextOf(schema: Schema): string {
  const texts = optionsIn(schema).map(({ type = 'any', format = '', items = {} }) => {
    if (type === 'array') return items.anyOf ? 'list' : `${typeTextOf(items)}[]`
    return format === 'binary' ? 'file' : format.startsWith('date') ? format : type
  })
  return [...new Set(texts)].join(' | ')
}
