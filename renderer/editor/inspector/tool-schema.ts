import type { Parameter } from '#shared/schema/parameters.ts'
import { NUMBER, type Shape, STRING, UNKNOWN } from '#shared/schema/shape.ts'
import { isObject, type Json, type JsonObject, own } from '#shared/value.ts'

const SHAPES: Record<string, Shape> = {
  string: STRING,
  number: NUMBER,
  integer: NUMBER,
  boolean: { kind: 'boolean' },
  array: { kind: 'list', item: UNKNOWN },
  object: { kind: 'record', fields: {}, others: UNKNOWN },
}

/** A schema that allows several types lists them, or lists schemas. Null is left out: it only means "optional". */
function typesOf({ type, anyOf, oneOf }: JsonObject): string[] {
  const others = [anyOf ?? oneOf ?? []].flat().filter(isObject).flatMap(typesOf)
  return [...[type ?? []].flat().map(String), ...others].filter((name) => name !== 'null')
}

function shapeOf(schema: JsonObject): Shape {
  const literals = [schema.enum ?? []]
    .flat()
    .flatMap((value): Shape[] => (typeof value === 'object' ? [] : [{ kind: 'literal', value }]))
  const options = literals.length > 0 ? literals : typesOf(schema).map((type) => own(SHAPES, type) ?? UNKNOWN)
  return options.length > 1 ? { kind: 'union', options } : (options[0] ?? UNKNOWN)
}

/** The top-level properties of an MCP tool's JSON Schema. */
export function parametersOf(inputSchema: Json): Parameter[] {
  const { properties, required = [] } = isObject(inputSchema) ? inputSchema : {}
  return Object.entries(isObject(properties) ? properties : {}).map(([name, property]) => {
    const schema = isObject(property) ? property : {}
    return {
      name,
      shape: shapeOf(schema),
      optional: ![required].flat().includes(name),
      typeText: typesOf(schema).join(' | ') || 'any',
      description: typeof schema.description === 'string' ? schema.description : undefined,
    }
  })
}
