import type { Parameter } from '#shared/schema/parameters.ts'
import { NUMBER, type Shape, STRING, UNKNOWN } from '#shared/schema/shape.ts'
import { own } from '#shared/value.ts'
import { annotated, type FunctionSyntax, nameOf } from './syntax.ts'
import type { TypeReader } from './types.ts'

/** One place between a function's brackets. A destructured object takes several named arguments, and the others one. */
export type Place = { takes: 'value' | 'record' | 'rest'; parameters: Parameter[] }

const DEFAULTS: Record<string, Shape> = {
  StringLiteral: STRING,
  NumericLiteral: NUMBER,
  BooleanLiteral: { kind: 'boolean' },
}

export function placesOf({ params }: FunctionSyntax, types: TypeReader): Place[] {
  const real = params.filter((param) => param.type !== 'Identifier' || param.name !== 'this')
  return real.map((param, index): Place => {
    const [pattern, fallback] = param.type === 'AssignmentPattern' ? [param.left, param.right] : [param, undefined]
    const type = 'typeAnnotation' in pattern ? annotated(pattern.typeAnnotation) : undefined

    if (pattern.type === 'ObjectPattern') {
      const byName = new Map(types.membersOf(type)?.properties.map((property) => [property.name, property]))
      for (const property of pattern.properties) {
        if (property.type !== 'ObjectProperty' || property.computed) continue
        const name = nameOf(property.key)
        const preset = property.value.type === 'AssignmentPattern' ? property.value.right : undefined
        const found = byName.get(name) ?? untyped(name, preset)
        byName.set(name, { ...found, optional: found.optional || Boolean(preset ?? fallback) })
      }
      return { takes: 'record', parameters: [...byName.values()] }
    }

    const isRest = pattern.type === 'RestElement'
    const target = isRest ? pattern.argument : pattern
    const name = target.type === 'Identifier' ? target.name : `argument${index + 1}`
    const parameter: Parameter = {
      ...untyped(name, fallback),
      ...(isRest && { shape: { kind: 'list', item: UNKNOWN }, typeText: 'unknown[]' }),
      ...(type && { shape: types.shapeOf(type), typeText: types.textOf(type) }),
      optional: isRest || Boolean(fallback) || ('optional' in pattern && Boolean(pattern.optional)),
    }
    return { takes: isRest ? 'rest' : 'value', parameters: [parameter] }
  })
}

/** With no type written, a default value may still tell. */
function untyped(name: string, fallback: { type: string } | undefined): Parameter {
  const shape = own(DEFAULTS, fallback?.type ?? '') ?? UNKNOWN
  return { name, shape, optional: false, typeText: shape.kind }
}
