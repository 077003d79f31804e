import { isPlainKey, spell } from '../expr/reads.ts'
import type { KeyPath } from '../value.ts'
import { OPERATORS, type OperatorName } from './operators.ts'

// A condition as rows, and the CEL that they are written as. `read.ts` goes the other way.

export interface Field {
  path: KeyPath
  /** It is tested for being empty first, where comparing an empty cell would fail. */
  mayBeEmpty?: true
  /** The place in the path from which that test lets keys be missing. */
  missingFrom?: number
}

export type Literal = string | number
export type Operand = Literal | Literal[] | Field

export interface Row {
  field: Field
  operator: OperatorName
  /** Left out for an operator that takes none. */
  value?: Operand
  ignoresCase?: true
}

export interface Condition {
  match: 'all' | 'any'
  rows: Row[]
}

/** Stands for a value that a row still lacks. It fails the check, where leaving the row out would let more through. */
export const UNFILLED = 'unfilled'

export function isUnfilled(operand: Operand | undefined): boolean {
  return isField(operand) && spell(operand.path) === UNFILLED
}

export function isField(operand: Operand | undefined): operand is Field {
  return typeof operand === 'object' && !Array.isArray(operand)
}

function testedPath({ path, missingFrom }: Field): string {
  const key = missingFrom === undefined ? undefined : path[missingFrom]
  if (missingFrom === undefined || key === undefined) return spell(path)
  const optional = isPlainKey(`${key}`) ? `.?${key}` : `[?${JSON.stringify(key)}]`
  return spell([`${spell(path.slice(0, missingFrom))}${optional}`, ...path.slice(missingFrom + 1)])
}

function operandCode(operand: Operand, row: Row): string {
  if (Array.isArray(operand)) return `[${operand.map((item) => operandCode(item, row)).join(', ')}]`
  // Digits alone would be an int, which has a limit.
  if (typeof operand === 'number')
    return Math.abs(operand) > Number.MAX_SAFE_INTEGER ? operand.toExponential() : `${operand}`
  if (typeof operand === 'string') {
    // The text keeps the capitals that were typed.
    const needsLowering = row.ignoresCase && operand !== operand.toLowerCase()
    return `${JSON.stringify(operand.toWellFormed())}${needsLowering ? '.lower()' : ''}`
  }
  return `${spell(operand.path)}${row.ignoresCase ? '.lower()' : ''}`
}

/** What must all hold, or for a negative operator what may each hold. */
function termsOf(row: Row): string[] {
  const { field, value = '' } = row
  const { spellings, takes, isNegative, testsEmpty } = OPERATORS[row.operator]
  const isOtherDay = takes === 'day' && isField(value) && spell(value.path) !== 'run.date'
  const [left, right] = [testsEmpty ? testedPath(field) : operandCode(field, row), operandCode(value, row)]
  const test = `${spellings[0]}`.replace(/_[01]/g, (mark) =>
    mark === '_0' ? left : isOtherDay ? `day(${right})` : right,
  )
  const guarded = testsEmpty ? [] : [field, value].filter(isField).filter(({ mayBeEmpty }) => mayBeEmpty)
  return [...guarded.map((one) => `${isNegative ? '' : '!'}isEmpty(${testedPath(one)})`), test]
}

/** An empty text if there are no rows. */
export function writeCondition({ match, rows }: Condition): string {
  const joint = match === 'all' ? ' && ' : ' || '
  const written = rows.map((row) => {
    const [terms, inner] = [termsOf(row), OPERATORS[row.operator].isNegative ? ' || ' : ' && ']
    return terms.length > 1 && rows.length > 1 ? `(${terms.join(inner)})` : terms.join(inner)
  })
  return written.join(joint)
}
