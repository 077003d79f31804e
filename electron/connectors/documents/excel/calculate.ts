import { own } from '#shared/value.ts'
import type { Cell } from './cells.ts'
import { FUNCTIONS, OPERATORS } from './functions.ts'
import { tokensOf } from './references.ts'
import { type Place, type Target, targetOf } from './targets.ts'
import { Fault, number, one, type Term, Unknown, unknown } from './terms.ts'
import type { Sheet, Workbook } from './workbook.ts'
import { attributesOf, element, isOn } from './xml.ts'

// A formula has no value in the file until a spreadsheet has calculated it. The everyday ones are calculated here.
// Wherever Excel's answer is in any doubt, there is none.

/** A running total in each of 100,000 rows would take minutes. */
const MOST_ROWS_READ = 10_000_000
const rowsRead = new WeakMap<Workbook, number>()

const EMPTY: Cell = { value: null, style: 0 }

/** The last row that has to be read. */
function bottomOf(book: Workbook, { sheet, area }: Target): number {
  const bottom = Math.min(area.bottom, book.cells(sheet).rows.length)
  const count = (rowsRead.get(book) ?? 0) + Math.max(0, bottom - area.top)
  if (count > MOST_ROWS_READ) unknown()
  rowsRead.set(book, count)
  return bottom
}

function columnIn(book: Workbook, target: Target, index: number): Cell[] | undefined {
  const { sheet, area } = target
  const [{ rows }, column] = [book.cells(sheet), area.left + index]
  if (index < 0 || column > area.right) return undefined
  return Array.from({ length: bottomOf(book, target) - area.top + 1 }, (_, down) => {
    const row = area.top + down
    const cell = rows[row]?.[column]
    return cell ? calculated(book, cell, { sheet, row, column }) : EMPTY
  })
}

function cellsIn(book: Workbook, target: Target): Cell[] {
  const { sheet, area } = target
  const { rows } = book.cells(sheet)
  const found: Cell[] = []
  for (let row = area.top, bottom = bottomOf(book, target); row <= bottom; row++)
    rows[row]?.slice(area.left, area.right + 1).forEach((cell, index) => {
      if (cell) found.push(calculated(book, cell, { sheet, row, column: area.left + index }))
    })
  const isOne = area.top === area.bottom && area.left === area.right
  if (isOne) return found.length > 0 ? found : [EMPTY]
  // However few cells it has, a range must not pass for one value.
  return [...found, EMPTY, EMPTY]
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
    const target = (): Target => targetOf(book, token, place) ?? unknown()
    return Object.assign(() => cellsIn(book, target()), { column: (index: number) => columnIn(book, target(), index) })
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
