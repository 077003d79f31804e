import { compile } from '../../expr/expression.ts'
import { literalKey, plainRead } from '../../expr/reads.ts'
import { argumentsOf, OPTIONAL_INDEX, type Syntax } from '../../expr/syntax.ts'
import { hasTemplate, loneExpression, parseTemplate } from '../../expr/template.ts'
import { shapeOfSample } from '../../schema/sample.ts'
import {
  anyOf,
  BOOLEAN,
  itemOf,
  listOf,
  NUMBER,
  recordOf,
  type Shape,
  STRING,
  shapeAt,
  UNKNOWN,
} from '../../schema/shape.ts'
import { isObject, type Json, type KeyPath, mapValues, own } from '../../value.ts'

// What an expression or a template gives, from the shapes of what it reads.

export type ShapeOfPath = (path: KeyPath) => Shape

const GIVES: [Shape, string][] = [
  [BOOLEAN, '_==_ _!=_ _<_ _<=_ _>_ _>=_ _&&_ _||_ !_ @in bool contains startsWith endsWith matches hasValue'],
  [NUMBER, '_*_ _/_ _%_ size int double sum indexOf lastIndexOf'],
  [STRING, 'string trim replace substring lower upper lowerAscii upperAscii charAt join format toJson formatTime'],
  [listOf(STRING), 'split'],
]
const RESULTS = new Map(GIVES.flatMap(([shape, names]) => names.split(' ').map((name) => [name, shape])))
/** They give what they are called on, less some of it or in another order. */
const KEEPING = ['sort', 'sortBy', 'distinct', 'slice', 'reverse']
const CONSTANTS = { stringValue: STRING, boolValue: BOOLEAN, int64Value: NUMBER, doubleValue: NUMBER }

function within(shape: Shape, path: KeyPath): Shape {
  const found = shapeAt(shape, path)
  return found.kind === 'absent' ? UNKNOWN : found
}

/** `read`, with a macro's variable standing for a shape. */
export function withVariable(read: ShapeOfPath, name: string, shape: Shape): ShapeOfPath {
  return (path) => (path[0] === name ? within(shape, path.slice(1)) : read(path))
}

export function shapeOfSyntax(syntax: Syntax | undefined, read: ShapeOfPath): Shape {
  const plain = plainRead(syntax)
  if (plain && !argumentsOf(syntax, OPTIONAL_INDEX)) return plain.tested ? BOOLEAN : read(plain.path)
  const of = (part: Syntax | undefined): Shape => shapeOfSyntax(part, read)
  const kind = syntax?.exprKind
  switch (kind?.case) {
    case 'constExpr':
      return own(CONSTANTS, kind.value.constantKind.case ?? '') ?? UNKNOWN
    case 'selectExpr':
      return kind.value.testOnly ? BOOLEAN : within(of(kind.value.operand), [kind.value.field])
    case 'listExpr':
      return listOf(anyOf(kind.value.elements.map(of)))
    case 'structExpr': {
      const fields = kind.value.entries.map(({ keyKind, value }) => [
        keyKind.case === 'mapKey' ? literalKey(keyKind.value) : undefined,
        of(value),
      ])
      return fields.some(([key]) => key === undefined) ? UNKNOWN : recordOf(Object.fromEntries(fields))
    }
    case 'callExpr': {
      const { function: name, target, args } = kind.value
      if (name === '_?_:_') return anyOf(args.slice(1).map(of))
      if (name === '_[_]') return itemOf(of(args[0]))
      if (name === '_+_') return shapeOfSum(of(args[0]), of(args[1]))
      if (name === 'min' || name === 'max') return itemOf(of(target))
      if (plainRead(target)?.path[0] === 'math') return name.startsWith('is') ? BOOLEAN : NUMBER
      return KEEPING.includes(name) ? of(target) : (RESULTS.get(name) ?? UNKNOWN)
    }
    case 'comprehensionExpr': {
      // `map` and `filter` add to a list that starts empty.
      const { iterRange, iterVar, accuVar, accuInit, loopStep, result } = kind.value
      if (accuInit?.exprKind.case !== 'listExpr') return of(accuInit).kind === 'unknown' ? UNKNOWN : BOOLEAN
      if (plainRead(result)?.path[0] !== accuVar) return UNKNOWN
      const call = loopStep?.exprKind.case === 'callExpr' ? loopStep.exprKind.value : undefined
      const adding = call?.function === '_?_:_' ? call.args[1] : loopStep
      const added = adding?.exprKind.case === 'callExpr' ? adding.exprKind.value.args[1] : undefined
      return shapeOfSyntax(added, withVariable(read, iterVar, itemOf(of(iterRange))))
    }
    default:
      return UNKNOWN
  }
}

function shapeOfSum(a: Shape, b: Shape): Shape {
  if (a.kind === 'list' && b.kind === 'list') return listOf(anyOf([a.item, b.item]))
  if (a.kind === 'number' || b.kind === 'number') return NUMBER
  return a.kind === 'string' && b.kind === 'string' ? STRING : UNKNOWN
}

/** What does not parse has a problem of its own, and here is unknown. */
function unlessBroken(shape: () => Shape): Shape {
  try {
    return shape()
  } catch {
    return UNKNOWN
  }
}

export function shapeOfSource(source: string, read: ShapeOfPath): Shape {
  return unlessBroken(() => shapeOfSyntax(compile(source).syntax, read))
}

/** A value with templates, once they are filled in. */
export function shapeOfFilled(value: Json, read: ShapeOfPath): Shape {
  if (Array.isArray(value)) return listOf(anyOf(value.map((item) => shapeOfFilled(item, read))))
  if (isObject(value)) return recordOf(mapValues(value, (item) => shapeOfFilled(item, read)))
  if (typeof value !== 'string' || !hasTemplate(value)) return shapeOfSample(value)
  return unlessBroken(() => {
    const lone = loneExpression(parseTemplate(value))
    return lone ? shapeOfSyntax(lone.syntax, read) : STRING
  })
}
