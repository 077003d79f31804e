import { type DataField, type DataType, fieldAt } from '#shared/assist/data-fields.ts'
import {
  type Condition,
  type Field,
  isField,
  isUnfilled,
  type Literal,
  type Row,
  UNFILLED,
  writeCondition,
} from '#shared/conditions/condition.ts'
import { OPERATORS, type OperatorName } from '#shared/conditions/operators.ts'
import type { Site } from '#shared/flow/check/expressions.ts'
import { readNumber } from '#shared/forms/numbers.ts'
import { isDate } from '#shared/moment.ts'
import { plainNumber } from '#shared/plain-number.ts'
import { itemOf, optionsOf, type Shape, UNKNOWN } from '#shared/schema/shape.ts'
import { toText } from '#shared/value.ts'
import { AS_TEXT, commaSeparated } from './value-text.ts'

// A condition's rows while they are filled in, and what each then means by the type of its field.

export interface DraftRow {
  field?: Field
  operator: OperatorName
  /** The value as it is typed. */
  text: string
  /** The field that it is compared with instead. */
  other?: Field
  matchesCase?: boolean
  /** What is written, once it has a field. A row that is not touched keeps what was read. */
  row?: Row
}

export interface Draft {
  match: Condition['match']
  rows: DraftRow[]
}

export const BLANK_ROW: DraftRow = { operator: 'equals', text: '' }

const AS_VALUES = commaSeparated(AS_TEXT)

const SAME: OperatorName[] = ['equals', 'differs']
const AMONG: OperatorName[] = ['oneOf', 'noneOf']
const EMPTY: OperatorName[] = ['empty', 'filled']
const AMOUNT: OperatorName[] = ['greater', 'atLeast', 'less', 'atMost']
const SEARCH: OperatorName[] = ['contains', 'lacks', 'starts', 'ends', 'matches']
const DAYS: OperatorName[] = ['on', 'before', 'after', 'until', 'since']
const ITEMS: OperatorName[] = ['includes', 'excludes', 'countIs', 'countOver', 'countUnder']

const OFFERED: Record<DataType, OperatorName[]> = {
  // A text may hold a number, as a model's answer does.
  text: [...SAME, ...SEARCH, ...AMONG, ...EMPTY, ...AMOUNT],
  number: [...SAME, ...AMOUNT, ...AMONG, ...EMPTY],
  boolean: ['yes', 'no', ...EMPTY],
  date: [...DAYS, ...EMPTY],
  list: ['filled', 'empty', ...ITEMS],
  record: ['filled', 'empty'],
  file: ['filled', 'empty'],
  unknown: [...SAME, ...AMOUNT, ...SEARCH, ...AMONG, ...EMPTY, 'yes', 'no', ...DAYS, ...ITEMS],
}

const isNull = (shape: Shape): boolean => shape.kind === 'literal' && shape.value === null
const hasLetters = (value: unknown): boolean => typeof value === 'string' && value.toLowerCase() !== value.toUpperCase()

/** The shape of what a row's value is compared with. */
function comparedShape(field: DataField | undefined, operator: OperatorName): Shape {
  const shape = field?.shape ?? UNKNOWN
  return operator === 'includes' || operator === 'excludes' ? itemOf(shape) : shape
}

/** All that the value can be, such as a form's buttons. Empty where it can be anything. */
export function choicesFor(field: DataField | undefined, operator: OperatorName): Literal[] {
  const options = optionsOf(comparedShape(field, operator)).filter((option) => !isNull(option))
  const choices = options.flatMap((option) =>
    option.kind === 'literal' && !option.isInferred && option.value !== null && typeof option.value !== 'boolean'
      ? option.value
      : [],
  )
  return choices.length === options.length && !field?.shape.isInferred ? [...new Set(choices)] : []
}

export function operatorsFor(field: DataField | undefined): OperatorName[] {
  return choicesFor(field, 'equals').length > 0 ? [...SAME, ...AMONG, ...EMPTY] : OFFERED[field?.type ?? 'unknown']
}

/** Whether it matters that a text has capitals. A column that has numbers among its texts is compared as it is. */
export function hasCase(field: DataField | undefined, operator: OperatorName): boolean {
  const kinds = optionsOf(field?.shape ?? UNKNOWN).filter((option) => !isNull(option))
  const isText = field?.type !== 'number' && kinds.every(({ kind }) => kind === 'string' || kind === 'unknown')
  return Boolean(OPERATORS[operator].canIgnoreCase) && isText
}

export function draftOf({ match, rows }: Condition): Draft {
  return {
    match,
    rows: rows.map((row) => {
      const { field, operator, value = '' } = row
      if (isUnfilled(value)) return { field, operator, text: '', row }
      const matchesCase = !row.ignoresCase && (isField(value) || [value].flat().some(hasLetters))
      const typed = isField(value)
        ? { text: '', other: value }
        : { text: Array.isArray(value) ? AS_VALUES.format(value) : `${value}` }
      return { field, operator, ...typed, matchesCase, row }
    }),
  }
}

/** A row with no field says nothing yet, and is left out. */
export function writeDraft({ match, rows }: Draft): string {
  return writeCondition({ match, rows: rows.flatMap(({ row }) => row ?? []) })
}

/** An empty cell matches no comparison, where CEL alone would fail on it. */
function guarded(site: Site, { path, missingFrom: known }: Field, operator: OperatorName, callsMethod: boolean): Field {
  const { takes, testsEmpty } = OPERATORS[operator]
  const { shape = UNKNOWN, type: fieldType } = fieldAt(site, path) ?? {}
  const isUnknown = shape.kind === 'unknown'
  // Only what has been seen missing may be, so that a column which was renamed stops the run.
  const seen = path.findIndex(
    (_, at) => at > 0 && optionsOf(fieldAt(site, path.slice(0, at + 1))?.shape ?? UNKNOWN).some(isNull),
  )
  const assumed = testsEmpty && isUnknown && path.length > 1 ? path.length - 1 : undefined
  const missingFrom = known ?? (seen > 0 ? seen : assumed)
  if (testsEmpty) return { path, ...(missingFrom && { missingFrom }) }
  // A list with no items is empty, and has a count all the same.
  if (operator.startsWith('count') || operator === 'set' || operator === 'unset') return { path }
  if (missingFrom) return { path, mayBeEmpty: true, missingFrom }
  const isCell = shape.isInferred && (path[0] === 'item' || path[0] === 'parent_item')
  const mayBeNull = isUnknown || isCell || optionsOf(shape).some(isNull)
  const isOrdered = takes === 'number' || takes === 'day'
  const mayBeBlank = optionsOf(shape).some(({ kind }) => kind === 'string') && path[0] !== 'run'
  const fails = isOrdered ? mayBeNull || mayBeBlank : mayBeNull && (callsMethod || fieldType === 'list')
  return fails ? { path, mayBeEmpty: true } : { path }
}

/** `007` stays a text, and so does anything that is compared with a text. */
function literalOf(text: string, field: DataField | undefined, operator: OperatorName): Literal | undefined {
  const options = optionsOf(comparedShape(field, operator)).filter((option) => !isNull(option))
  const chosen = choicesFor(field, operator).find((choice) => `${choice}` === text)
  if (chosen !== undefined) return chosen
  if (options.every(({ kind }) => kind === 'number')) return readNumber(text)
  const isText = options.every(({ kind, untyped }) => (kind === 'string' && !untyped) || kind === 'date')
  return isText ? text : (plainNumber(text.trim()) ?? text)
}

function typedValue({ text, operator }: DraftRow, field: DataField | undefined): Literal | Literal[] | undefined {
  const { takes } = OPERATORS[operator]
  if (text === '') return undefined
  if (takes === 'number') return readNumber(text)
  if (takes === 'day') return isDate(text) ? text : undefined
  if (takes === 'value') return literalOf(text, field, operator)
  if (takes !== 'values') return text
  const items = [AS_VALUES.parse(text) ?? []].flat().map((item) => literalOf(toText(item), field, operator))
  return items.length > 0 && items.every((item) => item !== undefined) ? items : undefined
}

function rowOf(draft: DraftRow, site: Site): Row | undefined {
  const { field, operator, other, matchesCase } = draft
  const { takes } = OPERATORS[operator]
  if (!field) return undefined
  if (!takes) return { field: guarded(site, field, operator, false), operator }
  const data = fieldAt(site, field.path)
  const value = other ?? typedValue(draft, data)
  if (value === undefined)
    return { field: guarded(site, field, operator, false), operator, value: { path: [UNFILLED] } }
  const isText = isField(value) ? hasCase(fieldAt(site, value.path), operator) : [value].flat().some(hasLetters)
  const ignoresCase = !matchesCase && isText && hasCase(data, operator)
  const callsMethod = ignoresCase || takes === 'text' || takes === 'pattern'
  return {
    field: guarded(site, field, operator, callsMethod),
    operator,
    value: isField(value) ? guarded(site, value, operator, callsMethod) : value,
    ...(ignoresCase && { ignoresCase }),
  }
}

/** A row after a change. Another field keeps the operator if that suits its type. */
export function changeRow(before: DraftRow, change: Partial<DraftRow>, site: Site): DraftRow {
  const draft = { ...before, ...change }
  const offered = change.field && !change.operator && operatorsFor(fieldAt(site, change.field.path))
  if (offered && !offered.includes(draft.operator)) draft.operator = offered[0] ?? draft.operator
  if (OPERATORS[draft.operator].takes === 'values') draft.other = undefined
  return { ...draft, row: rowOf(draft, site) }
}

/** What a row that has its field still needs. */
export function lackOf({ field, row, text, operator }: DraftRow): string | undefined {
  if (!field || (row && !isUnfilled(row.value))) return undefined
  if (text.trim() === '') return 'Give it a value.'
  return OPERATORS[operator].takes === 'day' ? 'This has to be a date.' : 'This has to be a number, such as 1200.5.'
}
