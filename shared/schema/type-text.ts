import { parseExpression } from '@babel/parser'
import { Refusal } from '../errors.ts'
import { FILE } from '../files/shape.ts'
import { LIMITS } from '../limits.ts'
import { own } from '../value.ts'
import { counted, excerpt, suggestion } from '../wording.ts'
import { NULL, NUMBER, orNull, type Shape, STRING, UNKNOWN } from './shape.ts'

type TypeSyntax = Extract<ReturnType<typeof parseExpression>, { type: 'TSAsExpression' }>['typeAnnotation']

/** The types that are offered for a field. */
export const FIELD_TYPES = ['string', 'number', 'boolean', 'date', 'file', 'list', 'unknown']

export const NAMED: Record<string, Shape> = {
  string: STRING,
  number: NUMBER,
  boolean: { kind: 'boolean' },
  date: { kind: 'date' },
  file: FILE,
  list: { kind: 'list', item: STRING },
  unknown: UNKNOWN,
  any: UNKNOWN,
  object: { kind: 'record', fields: {}, others: UNKNOWN },
  null: NULL,
  undefined: NULL,
}

// The parser tries what stands in ( ) or < > in more ways than one, so its time doubles with each pair.
const MOST_BRACKETS = 12

/** Reads a field's type: one of the plain names, or TypeScript such as `{title: string; items: string[]}`. */
export function parseTypeText(text: string): Shape {
  const named = own(NAMED, text.trim().toLowerCase())
  if (named) return named
  if (text.length > LIMITS.expressionLength || text.split(/[(<]/).length - 1 > MOST_BRACKETS) {
    throw new Refusal(
      `A type can have ${counted(LIMITS.expressionLength, 'character')} and ${MOST_BRACKETS} pairs of ( ) or < > at most.`,
    )
  }
  const source = `_ as ${text}\n`
  try {
    const syntax = parseExpression(source, { plugins: ['typescript'] })
    if (syntax.type === 'TSAsExpression' && syntax.expression.type === 'Identifier') {
      return shapeOf(syntax.typeAnnotation, source)
    }
  } catch (error) {
    if (error instanceof Refusal) throw error
  }
  throw new Refusal(
    `"${excerpt(text)}" is not a type. Use string, number, boolean, date, file, list, or TypeScript such as {title: string}.`,
  )
}

function shapeOf(syntax: TypeSyntax, source: string): Shape {
  const textOf = ({ start, end }: { start?: number | null; end?: number | null }): string =>
    source.slice(start ?? 0, end ?? 0)
  const inner = (part: TypeSyntax | undefined): Shape => (part ? shapeOf(part, source) : UNKNOWN)
  const unknownType = (): Refusal =>
    new Refusal(
      `A field cannot have the type "${excerpt(textOf(syntax))}".${suggestion(textOf(syntax), Object.keys(NAMED))}`,
    )

  switch (syntax.type) {
    case 'TSParenthesizedType':
      return inner(syntax.typeAnnotation)
    case 'TSArrayType':
      return { kind: 'list', item: inner(syntax.elementType) }
    case 'TSUnionType':
      return { kind: 'union', options: syntax.types.map(inner) }
    case 'TSLiteralType':
      if ('value' in syntax.literal && typeof syntax.literal.value !== 'bigint')
        return { kind: 'literal', value: syntax.literal.value }
      if (Number.isFinite(Number(textOf(syntax)))) return { kind: 'literal', value: Number(textOf(syntax)) }
      break
    case 'TSTypeLiteral': {
      const fields = syntax.members.map((member): [string, Shape] => {
        if (member.type !== 'TSPropertySignature' || member.computed) throw unknownType()
        const shape = inner(member.typeAnnotation?.typeAnnotation)
        return [
          member.key.type === 'StringLiteral' ? member.key.value : textOf(member.key),
          member.optional ? orNull(shape) : shape,
        ]
      })
      return { kind: 'record', fields: Object.fromEntries(fields) }
    }
    case 'TSTypeReference': {
      const [first, second] = syntax.typeArguments?.params ?? []
      if (textOf(syntax.typeName) === 'Array') return { kind: 'list', item: inner(first) }
      if (textOf(syntax.typeName) === 'Record') return { kind: 'record', fields: {}, others: inner(second) }
    }
  }
  const named = own(NAMED, textOf(syntax).toLowerCase())
  if (!named) throw unknownType()
  return named
}
