import { own } from '#shared/value.ts'
import type { Cell, Plain } from './cells.ts'
import { tidy } from './number-formats.ts'
import { tokensOf } from './references.ts'
import { type Place, type Target, targetOf } from './targets.ts'
import type { Sheet, Workbook } from './workbook.ts'
import { attributesOf, element, isOn } from './xml.ts'

// A formula has no value in the file until a spreadsheet has calculated it. The everyday ones are calculated here.
// Wherever Excel's answer is in any doubt, there is none.

class Unknown extends Error {}
/** Its message is the error that the cell shows. */
class Fault extends Error {}

/** A list is the cells of a range. */
type Result = Plain | Cell[]
type Term = () => Result

function unknown(): never {
  throw new Unknown()
}

function contentOf({ value, error }: Cell): Plain {
  if (error) throw new Fault(error)
  return value === undefined ? unknown() : value
}

function one(term: Term | undefined): Plain {
  const result = (term ?? unknown)()
  if (!Array.isArray(result)) return result
  return result.length === 1 && result[0] ? contentOf(result[0]) : unknown()
}

function number(term: Term | undefined): number {
  const value = one(term)
  if (value === '') throw new Fault('#VALUE!')
  // What a text means as a number depends on the computer's language.
  return typeof value === 'string' ? unknown() : Number(value)
}

function text(term: Term): string {
  const value = one(term)
  return typeof value === 'boolean' ? unknown() : String(typeof value === 'number' ? tidy(value) : (value ?? ''))
}

function divide(a: number, b: number): number {
  if (b === 0) throw new Fault('#DIV/0!')
  return a / b
}

function compare(left: Term, right: Term): number {
  const [a, b] = [one(left), one(right)]
  const like = (value: Plain, other: Plain): string | number =>
    typeof (value ?? other) === 'string' ? String(value ?? '').toLowerCase() : tidy(Number(value))
  if (a !== null && b !== null && typeof a !== typeof b) return Number.NaN
  const [x, y] = [like(a, b), like(b, a)]
  return x === y ? 0 : typeof x === 'number' ? x - Number(y) : Number.NaN
}

const order = (a: Term, b: Term): number => (Number.isNaN(compare(a, b)) ? unknown() : compare(a, b))

/** From the loosest to the tightest. */
const OPERATORS: Record<string, (a: Term, b: Term) => Plain>[] = [
  {
    '=': (a, b) => compare(a, b) === 0,
    '<>': (a, b) => compare(a, b) !== 0,
    '<': (a, b) => order(a, b) < 0,
    '>': (a, b) => order(a, b) > 0,
    '<=': (a, b) => order(a, b) <= 0,
    '>=': (a, b) => order(a, b) >= 0,
  },
  { '&': (a, b) => text(a) + text(b) },
  { '+': (a, b) => number(a) + number(b), '-': (a, b) => number(a) - number(b) },
  { '*': (a, b) => number(a) * number(b), '/': (a, b) => divide(number(a), number(b)) },
  { '^': (a, b) => number(a) ** number(b) },
]

function values(terms: Term[]): Plain[] {
  return terms.flatMap((term) => {
    const result = term()
    return Array.isArray(result) ? result.map(contentOf) : [number(() => result)]
  })
}

const numbers = (terms: Term[]): number[] => values(terms).filter((value) => typeof value === 'number')
const sum = (terms: Term[]): number => numbers(terms).reduce((a, b) => a + b, 0)
const sorted = (terms: Term[]): number[] => numbers(terms).sort((a, b) => a - b)

/** An error in a range does not stop a count. */
function count(terms: Term[], counts: (cell: Cell) => boolean): number {
  const cells = terms.flatMap((term) => {
    const result = term()
    return Array.isArray(result) ? result : unknown()
  })
  return cells.some(({ value }) => value === undefined) ? unknown() : cells.filter(counts).length
}

/** An empty cell, and one with text, is neither true nor false. */
function truths(terms: Term[]): Plain[] {
  const found = values(terms).filter((value) => value !== null && typeof value !== 'string')
  return found.length > 0 ? found : unknown()
}

const SUBTOTALS: Record<number, string> = { 1: 'AVERAGE', 2: 'COUNT', 3: 'COUNTA', 4: 'MAX', 5: 'MIN', 9: 'SUM' }

const FUNCTIONS: Record<string, (terms: Term[]) => Plain> = {
  SUM: sum,
  AVERAGE: (terms) => divide(sum(terms), numbers(terms).length),
  MIN: (terms) => sorted(terms)[0] ?? 0,
  MAX: (terms) => sorted(terms).at(-1) ?? 0,
  COUNT: (terms) => count(terms, ({ value }) => typeof value === 'number'),
  COUNTA: (terms) => count(terms, ({ value, error }) => value !== null || error !== undefined),
  AND: (terms) => truths(terms).every(Boolean),
  OR: (terms) => truths(terms).some(Boolean),
  SUBTOTAL([kind, ...terms]) {
    const name = SUBTOTALS[number(kind) % 100] ?? unknown()
    const withoutSubtotals = (term: Term) => (): Result => {
      const cells = term()
      return Array.isArray(cells) ? cells.filter(({ formula = '' }) => !/\bSUBTOTAL\(/i.test(formula)) : unknown()
    }
    return (FUNCTIONS[name] ?? unknown)(terms.map(withoutSubtotals))
  },
  ABS: ([term]) => Math.abs(number(term)),
  ROUND([term, digits]) {
    const [value, scale] = [number(term), 10 ** Math.trunc(number(digits))]
    return (Math.sign(value) * Math.round(tidy(Math.abs(value) * scale))) / scale
  },
  IF: ([test, yes, no]) => (number(test) ? one(yes) : no ? one(no) : false),
  IFERROR([term, otherwise]) {
    try {
      return one(term)
    } catch (error) {
      if (error instanceof Fault) return one(otherwise)
      throw error
    }
  },
}

/** A running total in each of 100,000 rows would take minutes. */
const MOST_ROWS_READ = 10_000_000
const rowsRead = new WeakMap<Workbook, number>()

function cellsIn(book: Workbook, { sheet, area }: Target): Cell[] {
  const { rows } = book.cells(sheet)
  const found: Cell[] = []
  const count = (rowsRead.get(book) ?? 0) + Math.max(0, Math.min(area.bottom, rows.length) - area.top)
  if (count > MOST_ROWS_READ) unknown()
  rowsRead.set(book, count)
  for (let row = area.top; row <= Math.min(area.bottom, rows.length); row++)
    rows[row]?.slice(area.left, area.right + 1).forEach((cell, index) => {
      if (cell) found.push(calculated(book, cell, { sheet, row, column: area.left + index }))
    })
  const isOne = area.top === area.bottom && area.left === area.right
  if (isOne) return found.length > 0 ? found : [{ value: null, style: 0 }]
  // However few cells it has, a range must not pass for one value.
  return [...found, { value: null, style: 0 }, { value: null, style: 0 }]
}

function parse(book: Workbook, formula: string, place: Place): Term {
  const tokens = tokensOf(formula)
  const takes = (sign: string): boolean => tokens[0]?.sign === sign && Boolean(tokens.shift())

  function operation(level = 0): Term {
    const operators = OPERATORS[level]
    if (!operators) {
      const term = operand()
      return takes('%') ? () => number(term) / 100 : term
    }
    let term = operation(level + 1)
    for (;;) {
      const operate = own(operators, tokens[0]?.sign ?? '')
      if (!operate) return term
      tokens.shift()
      const [left, right] = [term, operation(level + 1)]
      term = () => operate(left, right)
    }
  }

  function operand(): Term {
    const token = tokens.shift() ?? unknown()
    const name = token.name?.toUpperCase()
    if (token.sign === '+') return operand()
    if (token.sign === '-') {
      const term = operand()
      return () => -number(term)
    }
    if (token.sign === '(') {
      const term = operation()
      return takes(')') ? term : unknown()
    }
    if (name && token.call) {
      // It leaves out the rows that a filter hides.
      if (name === 'SUBTOTAL' && book.sheets.some((sheet) => book.cells(sheet).hidesRows)) unknown()
      const terms = [operation()]
      while (takes(',')) terms.push(operation())
      const call = own(FUNCTIONS, name) ?? unknown
      return takes(')') ? () => call(terms) : unknown()
    }
    if (token.number) return () => Number(token.number)
    if (token.text) return () => token.text?.slice(1, -1).replaceAll('""', '"') ?? ''
    if (name === 'TRUE' || name === 'FALSE') return () => name === 'TRUE'
    return () => cellsIn(book, targetOf(book, token, place) ?? unknown())
  }

  const term = operation()
  return tokens.length === 0 ? term : unknown()
}

const tried = new WeakSet<Cell>()

function calculated(book: Workbook, cell: Cell, place: Place): Cell {
  if (cell.value !== undefined || !cell.formula || cell.fills || tried.has(cell)) return cell
  tried.add(cell)
  try {
    const value = one(parse(book, cell.formula, place)) ?? 0
    if (typeof value !== 'number' || Number.isFinite(value)) cell.value = value
  } catch (error) {
    if (error instanceof Fault) Object.assign(cell, { value: null, error: error.message })
    else if (!(error instanceof Unknown || error instanceof RangeError)) throw error
  }
  return cell
}

const checked = new WeakSet<Workbook>()

/** Some programs write 0 for every formula, on every sheet, and ask the spreadsheet to calculate them. */
function forgetZeros(book: Workbook, sheet: Sheet): void {
  checked.add(book)
  const isAsked = isOn(attributesOf(element(book.text(book.main), 'calcPr')).fullCalcOnLoad)
  const hasResults = (one: Sheet): boolean => book.cells(one).formulas.some(({ cell }) => cell.value)
  if (!isAsked || [sheet, ...book.sheets].some(hasResults)) return
  for (const one of book.sheets)
    for (const { cell } of book.cells(one).formulas) if (cell.value === 0) cell.value = undefined
}

/** Gives values to those formulas of the sheet that have none, as far as it can. */
export function calculate(book: Workbook, sheet: Sheet): void {
  const { formulas } = book.cells(sheet)
  if (formulas.length > 0 && !checked.has(book)) forgetZeros(book, sheet)
  for (const { row, column, cell } of formulas) calculated(book, cell, { sheet, row, column })
}
