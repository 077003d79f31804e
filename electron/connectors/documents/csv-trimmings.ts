import { numberReadings } from './csv-numbers.ts'

export type Row = { number: number; cells: string[] }

const UNIT = /^(|-|\[[^\d\]][^\]]*\]|\([^\d)][^)]*\))$/
const TOTAL = /^(grand )?(totals?|totale|totaal|sum|summe|gesamt)\s*:?$/i

/** Leaves out a row of units under the header and a row of totals at the foot, either of which would spoil a sum. */
export function withoutTrimmings(rows: Row[]): Row[] {
  const [first, second] = rows
  const body = first && second && isUnits(first, second) ? rows.slice(1) : rows
  const [above, last] = [body.slice(0, -1), body.at(-1)]
  return last && above.length > 1 && isTotals(last, above) ? above : body
}

function isUnits({ cells }: Row, next: Row): boolean {
  const isOverNumber = (cell: string, place: number): boolean =>
    cell.trim() !== '' && numberReadings(next.cells[place] ?? '').some((reading) => reading !== undefined)
  return cells.every((cell) => UNIT.test(cell.trim())) && cells.some(isOverNumber)
}

/** The word alone is not enough, as a customer may be called Total: a column has to add up as well. */
function isTotals({ cells }: Row, above: Row[]): boolean {
  if (!TOTAL.test(cells.find((cell) => cell.trim() !== '')?.trim() ?? '')) return false
  return cells.some((cell, place) =>
    numberReadings(cell).some((total, convention) => {
      if (typeof total !== 'number' || total === 0) return false
      const sum = above.reduce(
        (soFar, row) => soFar + Number(numberReadings(row.cells[place] ?? '')[convention] ?? 0),
        0,
      )
      return Math.abs(sum - total) < 0.005
    }),
  )
}
