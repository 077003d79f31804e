import { callParts } from '../expr/macros.ts'
import { literalKey, plainRead, spell } from '../expr/reads.ts'
import { argumentsOf, COMMENT_OR_STRING, nameOf, OPTIONAL_INDEX, parseSyntax, type Syntax } from '../expr/syntax.ts'
import { LIMITS } from '../limits.ts'
import { isDate } from '../moment.ts'
import { type Condition, type Field, isField, isUnfilled, type Literal, type Operand, type Row } from './condition.ts'
import { OPERATORS, type Operator, type OperatorName } from './operators.ts'

const [AND, OR] = ['_&&_', '_||_']

let patterns: { operator: OperatorName; pattern: Syntax }[] | undefined

/** Whether the syntax is the pattern with something in the places of `_0` and `_1`, which go into `found`. */
function fits(pattern: Syntax, syntax: Syntax | undefined, found: Record<string, Syntax | undefined>): boolean {
  const name = nameOf(pattern)
  if (name) {
    found[name] = syntax
    return true
  }
  const [wanted, given] = [pattern.exprKind, syntax?.exprKind]
  if (wanted.case === 'constExpr' && given?.case === 'constExpr') {
    const [a, b] = [wanted.value.constantKind, given.value.constantKind]
    return a.case === b.case && a.value === b.value
  }
  if (wanted.case !== 'callExpr' || given?.case !== 'callExpr') return false
  const [a, b] = [wanted.value, given.value]
  if (a.function !== b.function || a.args.length !== b.args.length) return false
  if (a.target ? !fits(a.target, b.target, found) : b.target) return false
  return a.args.every((part, at) => fits(part, b.args[at], found))
}

function fieldOf(syntax: Syntax | undefined): Field | undefined {
  const read = plainRead(syntax)
  return read && !read.tested ? { path: read.path } : undefined
}

/** A path that may have a question mark in it. */
function testedFieldOf(syntax: Syntax | undefined): Field | undefined {
  const plain = fieldOf(syntax)
  if (plain) return plain
  const kind = syntax?.exprKind
  const optional = argumentsOf(syntax, OPTIONAL_INDEX)
  const [operand, index] = optional ?? argumentsOf(syntax, '_[_]') ?? []
  const selected = kind?.case === 'selectExpr' && !kind.value.testOnly ? kind.value : undefined
  const key = selected?.field ?? literalKey(index)
  const base = key === undefined ? undefined : testedFieldOf(selected?.operand ?? operand)
  return base && key !== undefined
    ? { path: [...base.path, key], missingFrom: base.missingFrom ?? base.path.length }
    : undefined
}

/** What a function or method of one value is applied to. */
function inside(syntax: Syntax | undefined, name: string): Syntax | undefined {
  const call = callParts(syntax)
  return call?.name === name && call.operands.length === 1 ? call.operands[0] : undefined
}

function literalOf(syntax: Syntax | undefined, ignoresCase: boolean): Literal | undefined {
  const lowered = ignoresCase ? inside(syntax, 'lower') : undefined
  const kind = (lowered ?? syntax)?.exprKind
  if (kind?.case !== 'constExpr') return undefined
  const constant = kind.value.constantKind
  // Capitals that are compared with a lowered field never match, which a row could not say.
  if (constant.case === 'stringValue')
    return ignoresCase && !lowered && constant.value !== constant.value.toLowerCase() ? undefined : constant.value
  if (lowered) return undefined
  if (constant.case === 'doubleValue') return Number.isFinite(constant.value) ? constant.value : undefined
  return constant.case === 'int64Value' && Number.isSafeInteger(Number(constant.value))
    ? Number(constant.value)
    : undefined
}

function operandOf(syntax: Syntax | undefined, { takes }: Operator, ignoresCase: boolean): Operand | undefined {
  if (isUnfilled(fieldOf(syntax))) return fieldOf(syntax)
  if (takes === 'values') {
    if (syntax?.exprKind.case !== 'listExpr') return undefined
    const items = syntax.exprKind.value.elements.map((element) => literalOf(element, ignoresCase))
    return items.every((item) => item !== undefined) ? items : undefined
  }
  const literal = literalOf(syntax, ignoresCase)
  if (takes === 'day') {
    if (typeof literal === 'string' && isDate(literal)) return literal
    const today = fieldOf(syntax)
    return today && spell(today.path) === 'run.date' ? today : fieldOf(inside(syntax, 'day'))
  }
  if (literal === undefined) return fieldOf(ignoresCase ? inside(syntax, 'lower') : syntax)
  return takes === 'value' || (takes === 'number') === (typeof literal === 'number') ? literal : undefined
}

function plainRowOf(syntax: Syntax): Row | undefined {
  patterns ??= Object.entries(OPERATORS).flatMap(([operator, { spellings }]) =>
    spellings.map((spelling) => ({ operator: operator as OperatorName, pattern: parseSyntax(spelling) })),
  )
  for (const { operator, pattern } of patterns) {
    const found: Record<string, Syntax | undefined> = {}
    if (!fits(pattern, syntax, found)) continue
    const definition = OPERATORS[operator]
    const lowered = definition.canIgnoreCase && inside(found._0, 'lower')
    const field = definition.testsEmpty ? testedFieldOf(found._0) : fieldOf(lowered ?? found._0)
    if (!field || isUnfilled(field)) continue
    if (!definition.takes) return { field, operator }
    const value = operandOf(found._1, definition, Boolean(lowered))
    if (value !== undefined) return { field, operator, value, ...(lowered && { ignoresCase: true }) }
  }
  return undefined
}

function termsOf(syntax: Syntax, joint: string): Syntax[] {
  return argumentsOf(syntax, joint)?.flatMap((part) => termsOf(part, joint)) ?? [syntax]
}

/** Takes the tests for empty fields that belong to a row off the end of the rows before it. */
function withGuards(row: Row, before: Row[], joint: string): Row {
  const { isNegative, testsEmpty } = OPERATORS[row.operator]
  if (testsEmpty || joint !== (isNegative ? OR : AND)) return row
  function guarded(field: Field): Field {
    const last = before.at(-1)
    if (last?.operator !== (isNegative ? 'empty' : 'filled') || spell(last.field.path) !== spell(field.path))
      return field
    before.pop()
    return { ...last.field, mayBeEmpty: true }
  }
  const other = isField(row.value) && !row.value.mayBeEmpty && { value: guarded(row.value) }
  return { ...row, ...other, field: row.field.mayBeEmpty ? row.field : guarded(row.field) }
}

function rowsOf(syntax: Syntax, joint: string): Row[] | undefined {
  const rows: Row[] = []
  const other = joint === AND ? OR : AND
  for (const term of termsOf(syntax, joint)) {
    const [row, another] = argumentsOf(term, other) ? (rowsOf(term, other) ?? []) : [plainRowOf(term)]
    if (!row || another) return undefined
    rows.push(withGuards(row, rows, joint))
  }
  return rows
}

/** Undefined for CEL that rows cannot show, or that has a comment, which they would lose. */
export function readCondition(source: string): Condition | undefined {
  if (source.trim() === '') return { match: 'all', rows: [] }
  if (source.length > LIMITS.expressionLength) return undefined
  if (source.match(COMMENT_OR_STRING)?.some((found) => found.startsWith('//'))) return undefined
  let syntax: Syntax
  try {
    syntax = parseSyntax(source)
  } catch {
    return undefined
  }
  const joint = argumentsOf(syntax, OR) ? OR : AND
  const rows = rowsOf(syntax, joint)
  return rows && { match: joint === OR && rows.length > 1 ? 'any' : 'all', rows }
}
