import type { Cell, Plain } from './cells.ts'
import { LOOKUPS } from './lookups.ts'
import { tidy } from './number-formats.ts'
import { contentOf, Fault, number, one, type Result, type Term, text, unknown } from './terms.ts'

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
export const OPERATORS: Record<string, (a: Term, b: Term) => Plain>[] = [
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

export const FUNCTIONS: Record<string, (terms: Term[]) => Plain> = {
  ...LOOKUPS,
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
