import type { KeyPath } from '../value.ts'
import { oneOf } from '../wording.ts'
import { isField, isUnfilled, type Operand, type Row } from './condition.ts'
import { OPERATORS } from './operators.ts'
import { readCondition } from './read.ts'

/** The last name of a path, or the step's where the path ends at its text or data. */
export function fieldWord(path: KeyPath): string {
  if (path.join('.') === 'run.date') return 'today'
  return `${path[0] === 'steps' && path.length === 3 ? path[1] : path.findLast((key) => typeof key === 'string')}`
}

function operandWords(operand: Operand, isQuoted: boolean): string {
  if (Array.isArray(operand)) return oneOf(operand.map((item) => operandWords(item, isQuoted)))
  if (isUnfilled(operand)) return '…'
  if (isField(operand)) return fieldWord(operand.path)
  return typeof operand === 'string' && isQuoted ? `“${operand}”` : `${operand}`
}

function rowWords({ field, operator, value }: Row): string {
  const { label, sign = label, takes, isNegative } = OPERATORS[operator]
  const verb = takes === 'values' ? OPERATORS[isNegative ? 'differs' : 'equals'].label : sign
  const said = value === undefined ? verb : `${verb} ${operandWords(value, takes !== 'day')}`
  // On a link, it goes without saying that a search is in the step's text.
  const isImplied = field.path.join('.') === 'output.text' && (takes === 'text' || takes === 'pattern')
  return isImplied ? said.replace(/^./, (first) => first.toUpperCase()) : `${fieldWord(field.path)} ${said}`
}

/** A condition in plain words, such as `stock < 5`. Undefined for CEL that rows cannot show. */
export function conditionWords(source: string): string | undefined {
  if (source.trim() === 'true') return 'Always'
  if (source.trim() === 'false') return 'Never'
  const condition = readCondition(source)
  return condition?.rows.map(rowWords).join(condition.match === 'all' ? ' and ' : ' or ')
}
