import type { Parameter } from '#shared/schema/parameters.ts'
import { NULL, NUMBER, orNull, recordOf, type Shape, STRING, UNKNOWN } from '#shared/schema/shape.ts'
import { own } from '#shared/value.ts'
import {
  annotated,
  declarationOf,
  type Member,
  nameOf,
  type Span,
  type Statement,
  type StatementOf,
  type TypeSyntax,
  textOf,
} from './syntax.ts'

const KEYWORDS: Record<string, Shape> = {
  TSStringKeyword: STRING,
  TSNumberKeyword: NUMBER,
  TSBooleanKeyword: { kind: 'boolean' },
  TSNullKeyword: NULL,
  TSUndefinedKeyword: NULL,
  TSVoidKeyword: NULL,
}

/** The members of an object type. `others` is there if it may have more. */
type Members = { properties: Parameter[]; others?: Shape }
type Declared = StatementOf<'TSInterfaceDeclaration' | 'TSTypeAliasDeclaration'>

/** Turns the types of one file into shapes. What it cannot read is `unknown`. */
export class TypeReader {
  readonly #source: string
  readonly #declared: Map<string, Declared[]>
  readonly #shapes = new Map<string, Shape>()
  readonly #entered = new Set<string>()

  constructor(source: string, statements: Statement[]) {
    this.#source = source
    const types = statements
      .map(declarationOf)
      .filter((node) => node.type === 'TSInterfaceDeclaration' || node.type === 'TSTypeAliasDeclaration')
    this.#declared = Map.groupBy(types, ({ id }) => id.name)
  }

  textOf(syntax: Span | undefined): string {
    return syntax ? textOf(this.#source, syntax) : 'unknown'
  }

  shapeOf(syntax: TypeSyntax | undefined): Shape {
    switch (syntax?.type) {
      case 'TSParenthesizedType':
        return this.shapeOf(syntax.typeAnnotation)
      case 'TSTypeOperator':
        return syntax.operator === 'readonly' ? this.shapeOf(syntax.typeAnnotation) : UNKNOWN
      case 'TSArrayType':
        return { kind: 'list', item: this.shapeOf(syntax.elementType) }
      case 'TSTupleType':
        return { kind: 'list', item: UNKNOWN }
      case 'TSUnionType':
        return { kind: 'union', options: syntax.types.map((option) => this.shapeOf(option)) }
      case 'TSLiteralType': {
        const value = 'value' in syntax.literal ? syntax.literal.value : Number(this.textOf(syntax))
        return typeof value === 'bigint' || Number.isNaN(value) ? UNKNOWN : { kind: 'literal', value }
      }
      case 'TSTypeLiteral':
      case 'TSIntersectionType':
        return recordFrom(this.membersOf(syntax))
      case 'TSTypeReference':
        return this.#named(this.textOf(syntax.typeName), syntax.typeArguments?.params ?? [])
      default:
        return own(KEYWORDS, syntax?.type ?? '') ?? UNKNOWN
    }
  }

  /** Undefined unless it is an object type that is spelled out in this file. */
  membersOf(syntax: TypeSyntax | undefined): Members | undefined {
    if (syntax?.type === 'TSTypeLiteral') return this.#listed(syntax.members)
    if (syntax?.type === 'TSIntersectionType') return merged(syntax.types.map((part) => this.membersOf(part)))
    return syntax?.type === 'TSTypeReference' ? this.#membersNamed(this.textOf(syntax.typeName)) : undefined
  }

  #named(name: string, [first, second]: TypeSyntax[]): Shape {
    const [declared] = this.#declared.get(name) ?? []
    if (!declared) {
      if (name === 'Array' || name === 'ReadonlyArray') return { kind: 'list', item: this.shapeOf(first) }
      if (name === 'Record') return { kind: 'record', fields: {}, others: this.shapeOf(second) }
      return name === 'Promise' || name === 'Readonly' ? this.shapeOf(first) : UNKNOWN
    }
    const known = this.#shapes.get(name)
    if (known) return known
    // A type that holds itself finds this on the way round.
    this.#shapes.set(name, UNKNOWN)
    const isAlias = declared.type === 'TSTypeAliasDeclaration'
    const shape = isAlias ? this.shapeOf(declared.typeAnnotation) : recordFrom(this.#membersNamed(name))
    this.#shapes.set(name, shape)
    return shape
  }

  #membersNamed(name: string): Members | undefined {
    if (this.#entered.has(name)) return undefined
    this.#entered.add(name)
    const parts = (this.#declared.get(name) ?? []).flatMap((declared) =>
      declared.type === 'TSTypeAliasDeclaration'
        ? [this.membersOf(declared.typeAnnotation)]
        : [
            ...(declared.extends ?? []).map(({ expression }) => this.#membersNamed(this.textOf(expression))),
            this.#listed(declared.body.body),
          ],
    )
    this.#entered.delete(name)
    return merged(parts)
  }

  #listed(members: Member[]): Members {
    const properties = members.flatMap((member): Parameter[] => {
      if (member.type !== 'TSPropertySignature' || member.computed) return []
      const type = annotated(member.typeAnnotation)
      const optional = Boolean(member.optional)
      return [{ name: nameOf(member.key), shape: this.shapeOf(type), optional, typeText: this.textOf(type) }]
    })
    const index = members.find((member) => member.type === 'TSIndexSignature')
    return { properties, others: index && this.shapeOf(annotated(index.typeAnnotation)) }
  }
}

function merged(parts: (Members | undefined)[]): Members | undefined {
  if (!parts.some(Boolean)) return undefined
  const byName = new Map(parts.flatMap((part) => part?.properties ?? []).map((property) => [property.name, property]))
  const others = parts.map((part) => (part ? part.others : UNKNOWN)).find(Boolean)
  return { properties: [...byName.values()], others }
}

function recordFrom(members: Members | undefined): Shape {
  if (!members) return UNKNOWN
  const { properties, others } = members
  const fields = Object.fromEntries(
    properties.map(({ name, shape, optional }) => [name, optional ? orNull(shape) : shape]),
  )
  return others ? { kind: 'record', fields, others } : recordOf(fields)
}
