import type { JsonSchemaType, JsonSchemaValidator, jsonSchemaValidator } from '@modelcontextprotocol/client'
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/client/validators/ajv'
import { textsIn } from '#shared/expr/template.ts'
import { isObject, type Json, type JsonObject, mapValues, own } from '#shared/value.ts'
import { isLongInteger } from '../long-integers.ts'

// We hold a long integer as text. Only a tool's schema can say where it has to be a number again.

const BOUND = /^(exclusiveM|m)(in|ax)(imum|Length|Items|Properties)$|^multipleOf$/

/** A schema's own bounds are numbers, though `maximum` is often the largest of 64 bits. */
export function withBounds(schema: Json): Json {
  if (Array.isArray(schema)) return schema.map(withBounds)
  if (!isObject(schema)) return schema
  return mapValues(schema, (item, key) =>
    typeof item === 'string' && BOUND.test(key) && isLongInteger(item) ? Number(item) : withBounds(item),
  )
}

/** A schema, with those that it refers to or offers as alternatives. */
function branchesOf(schemas: (Json | undefined)[], root: Json): JsonObject[] {
  const branches = new Set(schemas.filter(isObject))
  for (const { $ref, anyOf, oneOf, allOf } of branches) {
    const way = typeof $ref === 'string' && $ref.startsWith('#') ? $ref.split('/').slice(1) : undefined
    const referred = way?.reduce<Json | undefined>((at, key) => (isObject(at) ? own(at, key) : undefined), root)
    for (const inner of [referred, anyOf, oneOf, allOf].flat()) if (isObject(inner)) branches.add(inner)
  }
  return [...branches]
}

function withNumbers(value: Json, root: Json, toNumber: (digits: string) => Json, schemas: (Json | undefined)[]): Json {
  const branches = branchesOf(schemas, root)
  const inside = (item: Json, schemaIn: (branch: JsonObject) => Json | undefined): Json =>
    withNumbers(item, root, toNumber, branches.map(schemaIn))
  if (Array.isArray(value)) return value.map((item) => inside(item, ({ items }) => items))
  if (isObject(value)) {
    return mapValues(value, (item, key) =>
      inside(
        item,
        ({ properties, additionalProperties }) =>
          (isObject(properties) && own(properties, key)) || additionalProperties,
      ),
    )
  }
  if (typeof value !== 'string' || !isLongInteger(value)) return value
  const types = branches.flatMap(({ type }) => type)
  return !types.includes('string') && (types.includes('integer') || types.includes('number')) ? toNumber(value) : value
}

export function hasLongInteger(value: Json): boolean {
  return textsIn(value).some(([, text]) => isLongInteger(text))
}

/** Only for `JSON.stringify`, which writes the long integers with no quotes where the schema wants numbers. */
export function asSent(args: JsonObject, schema: Json): JsonObject {
  const { rawJSON } = JSON as JSON & { rawJSON(text: string): Json }
  return withNumbers(args, schema, rawJSON, [schema]) as JsonObject
}

/** Holds a result to its schema as the server sent it, before we put quotes into either. */
export class ResultValidator implements jsonSchemaValidator {
  readonly #ajv = new AjvJsonSchemaValidator()

  getValidator<T>(given: JsonSchemaType): JsonSchemaValidator<T> {
    const schema = withBounds(given as Json)
    const validate = this.#ajv.getValidator<T>(schema as JsonSchemaType)
    return (result) => validate(withNumbers(result as Json, schema, Number, [schema]))
  }
}
