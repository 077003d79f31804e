import { plainNumber } from '#shared/plain-number.ts'
import type { Cell, Plain } from './cells.ts'
import { tidy } from './number-formats.ts'
import { contentOf, Fault, number, one, type Term, unknown } from './terms.ts'

// The functions that pick rows of a range.

/** `<>` is left out, since it would count the empty cells after the sheet's end. */
const COMPARISONS: Record<string, (a: number, b: number) => boolean> = {
  '=': (a, b) => a === b,
  '<': (a, b) => a < b,
  '>': (a, b) => a > b,
  '<=': (a, b) => a <= b,
  '>=': (a, b) => a >= b,
}

const valueIn = ({ value }: Cell): Plain => (value === undefined ? unknown() : value)

function withoutWildcards(text: string): string {
  return /[*?~]/.test(text) ? unknown() : text.toLowerCase()
}

function soleColumn(term: Term | undefined): Cell[] {
  return term?.column && !term.column(1) ? (term.column(0) ?? unknown()) : unknown()
}

/** Excel takes a criterion or a cell such as `1-2` or `5%` for a number if it can, by the computer's language. */
function testFor(criterion: Plain): (value: Plain) => boolean {
  if (criterion === null || typeof criterion === 'boolean') return unknown()
  const [, sign = '=', operand = ''] = /^(<>|[<>]=?|=)?(.*)$/s.exec(String(criterion)) ?? []
  const amount = typeof criterion === 'number' ? criterion : plainNumber(operand)
  if (amount !== undefined) {
    const holds = COMPARISONS[sign] ?? unknown()
    return (value) =>
      typeof value === 'number'
        ? holds(tidy(value), tidy(amount))
        : sign === '=' && typeof value === 'string' && /\d/.test(value) && unknown()
  }
  if (sign !== '=' || /^(true|false|#.*|\P{L}*)$/iu.test(operand)) return unknown()
  const wanted = withoutWildcards(operand)
  return (value) =>
    typeof value === 'string'
      ? value.toLowerCase() === wanted
      : typeof value === 'number' && /\d/.test(wanted) && unknown()
}

/** Takes pairs of a range and a criterion, and gives the places at which all are met. */
function placesMeeting([range, criterion, ...others]: (Term | undefined)[]): number[] {
  const holds = testFor(one(criterion))
  const further = others.length > 0 ? new Set(placesMeeting(others)) : undefined
  return soleColumn(range).flatMap((cell, place) =>
    holds(valueIn(cell)) && further?.has(place) !== false ? place : [],
  )
}

function sumAt(places: number[], range: Term | undefined): number {
  const cells = soleColumn(range)
  const values = places.map((place) => contentOf(cells[place] ?? unknown()))
  return values.reduce<number>((sum, value) => sum + (typeof value === 'number' ? value : 0), 0)
}

export const LOOKUPS: Record<string, (terms: Term[]) => Plain> = {
  COUNTIF: (terms) => placesMeeting(terms).length,
  COUNTIFS: (terms) => placesMeeting(terms).length,
  SUMIF: ([range, criterion, amounts = range]) => sumAt(placesMeeting([range, criterion]), amounts),
  SUMIFS: ([amounts, ...pairs]) => sumAt(placesMeeting(pairs), amounts),
  VLOOKUP([sought, range, column, isSorted]) {
    // What Excel finds in a range that is said to be sorted, and is not, depends on how it searches.
    if (!isSorted || number(isSorted) !== 0 || !range?.column) return unknown()
    const given = one(sought)
    const key = typeof given === 'string' ? withoutWildcards(given) : given
    const place = (range.column(0) ?? unknown()).findIndex((cell) => {
      const value = valueIn(cell)
      return value !== null && (typeof value === 'string' ? value.toLowerCase() : value) === key
    })
    if (place < 0) throw new Fault('#N/A')
    return contentOf(range.column(Math.trunc(number(column)) - 1)?.[place] ?? unknown())
  },
}
