import { parse } from '@bufbuild/cel'

export type Syntax = ReturnType<typeof parse>['expr']

/** A comment, or a string in any of its spellings. One that is left open takes the rest. */
export const COMMENT_OR_STRING =
  /\/\/.*|\b[rR]("""|'''|"|')[\s\S]*?(?:\1|$)|("""|'''|"|')(?:\\[\s\S]?|[^\\])*?(?:\2|$)/g

/** CEL's names for `a.?b` and `a[?b]`. Both become the second. */
export const OPTIONAL_INDEX = '_[?_]'
/** Stands around the `?x` of `[?x]` and the key of `{?key: x}`. */
export const OPTIONAL_ENTRY = '?_'

// The library's parser lacks the question marks of optional values. Each is respelt as something that it can parse
// and that nobody would write, and put back in the tree.
const MARK = '__optional__'
const BEFORE_ENTRY = `${MARK} ? 0 : `
const QUESTION_MARKS = new RegExp(`${COMMENT_OR_STRING.source}|(?<field>\\.\\s*\\?\\s*)|(?<=[[{,]\\s*)\\?`, 'g')

/** A copy with each part replaced. */
export function mapParts(syntax: Syntax, change: (part: Syntax) => Syntax): Syntax {
  const some = (part: Syntax | undefined): Syntax | undefined => part && change(part)
  const { exprKind: kind } = syntax
  const changed = (parts: object): Syntax =>
    ({ ...syntax, exprKind: { case: kind.case, value: { ...kind.value, ...parts } } }) as Syntax
  if (kind.case === 'selectExpr') return changed({ operand: some(kind.value.operand) })
  if (kind.case === 'callExpr') return changed({ target: some(kind.value.target), args: kind.value.args.map(change) })
  if (kind.case === 'listExpr') return changed({ elements: kind.value.elements.map(change) })
  if (kind.case === 'structExpr') {
    const entries = kind.value.entries.map(({ keyKind, value, ...entry }) => ({
      ...entry,
      keyKind: keyKind.case === 'mapKey' ? { ...keyKind, value: change(keyKind.value) } : keyKind,
      value: some(value),
    }))
    return changed({ entries })
  }
  if (kind.case !== 'comprehensionExpr') return syntax
  const parts = ['iterRange', 'accuInit', 'loopCondition', 'loopStep', 'result'] as const
  return changed(Object.fromEntries(parts.map((part) => [part, some(kind.value[part])])))
}

export function nameOf(syntax: Syntax | undefined): string | undefined {
  return syntax?.exprKind.case === 'identExpr' ? syntax.exprKind.value.name : undefined
}

export function callOf(name: string, ...args: Syntax[]): Syntax {
  const value = { $typeName: 'cel.expr.Expr.Call', function: name, args } as const
  return { $typeName: 'cel.expr.Expr', id: 0n, exprKind: { case: 'callExpr', value } }
}

export function textOf(text: string): Syntax {
  return parse(JSON.stringify(text)).expr
}

/** What a call of this function, with no target, is given. */
export function argumentsOf(syntax: Syntax | undefined, name: string): Syntax[] | undefined {
  const kind = syntax?.exprKind
  return kind?.case === 'callExpr' && kind.value.function === name ? kind.value.args : undefined
}

function unmarked(marked: Syntax): Syntax {
  const syntax = mapParts(marked, unmarked)
  const { exprKind: kind } = syntax
  if (kind.case === 'selectExpr' && kind.value.operand && kind.value.field.startsWith(MARK)) {
    const { operand, field, testOnly } = kind.value
    const name = field.slice(MARK.length)
    if (testOnly) return { ...syntax, exprKind: { ...kind, value: { ...kind.value, field: name } } }
    return callOf(OPTIONAL_INDEX, operand, textOf(name))
  }
  const [test, , entry] = argumentsOf(syntax, '_?_:_') ?? []
  if (entry && nameOf(test) === MARK) return callOf(OPTIONAL_ENTRY, entry)
  const [operand, index] = argumentsOf(syntax, '_[_]') ?? []
  const [key] = argumentsOf(index, OPTIONAL_ENTRY) ?? []
  return operand && key ? callOf(OPTIONAL_INDEX, operand, key) : syntax
}

/** The text that the parser could not go on with. */
export class Unparsed extends Error {
  readonly rest: string

  constructor(rest: string) {
    super(`It stops making sense at ${rest}`)
    this.rest = rest
  }
}

export function parseSyntax(source: string): Syntax {
  const marked = source.includes('?')
    ? source.replace(QUESTION_MARKS, (found) => (found === '?' ? BEFORE_ENTRY : found[0] === '.' ? `.${MARK}` : found))
    : source
  try {
    // The line break lets an expression end in a comment.
    const { expr } = parse(`${marked}\n`)
    return marked === source ? expr : unmarked(expr)
  } catch (error) {
    const offset = (error as { location?: { start: { offset: number } } }).location?.start.offset
    if (offset === undefined) throw error
    throw new Unparsed(marked.slice(offset).replaceAll(BEFORE_ENTRY, '?').replaceAll(MARK, '?'))
  }
}
