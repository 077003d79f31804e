import { numberReadings } from './csv-numbers.ts'

export type Row = { number: number; cells: string[] }

const UNIT = /^(\[[^\d\]][^\]]{0,11}\]|\([^\d)][^)]{0,11}\))$/
const NO_VALUE = /^.(none|blank|empty|unknown|n\/?a|null|tbd|\?|-).$/i
const TOTAL = /^(grand )?(totals?|totale|totaal|sum|summe|gesamt)\s*:?$/i

const cellAt = ({ cells }: Row, place: number): string => cells[place]?.trim() ?? ''
const isEmpty = (cell: string): boolean => cell === '' || cell === '-'
const isNumber = (cell: string): boolean => numberReadings(cell).some((reading) => reading !== undefined)

export function hasOnlyUnits({ cells }: Row): boolean {
  return cells.map((cell) => cell.trim()).every((cell) => isEmpty(cell) || (UNIT.test(cell) && !NO_VALUE.test(cell)))
}

/** Whether a row under the header is surely one of units, such as `[kg]` above a column of numbers. */
export function isUnits(row: Row, below: Row[]): boolean {
  const places = [...row.cells.keys()].filter((place) => cellAt(row, place) !== '')
  const holdsNumbers = (place: number): boolean => {
    const cells = below.map((other) => cellAt(other, place)).filter((cell) => !isEmpty(cell))
    return cells.length > 0 && cells.every(isNumber)
  }
  return hasOnlyUnits(row) && places.some(holdsNumbers)
}

export function hasTotalLabel(cells: readonly string[]): boolean {
  return TOTAL.test(cells.find((cell) => cell.trim() !== '')?.trim() ?? '')
}

const filledPlaces = (row: Row): number[] => [...row.cells.keys()].filter((place) => !isEmpty(cellAt(row, place)))

/** A row's numbers, if it is labelled as a total and each is the sum of its column. */
export function sumsOf(row: Row, above: Row[]): number[] | undefined {
  if (above.length === 0 || !hasTotalLabel(row.cells)) return undefined
  const [, ...places] = filledPlaces(row)
  const sums = places.flatMap((place) => sumAt(row, above, place) ?? [])
  return sums.length < places.length || sums.every((sum) => sum === 0) ? undefined : sums
}

/** Whether a last row is surely the sum of those above. A supplier may be called Total, and 1 + 1 is often 2. */
export function isTotals(row: Row, above: Row[]): boolean {
  const sums = sumsOf(row, above)
  if (!sums) return false
  const [label = 0] = filledPlaces(row)
  const leavesGap = above[0]?.cells.some(
    (_, place) => isEmpty(cellAt(row, place)) && above.every((other) => !isEmpty(cellAt(other, place))),
  )
  const isUnlikely = (sum: number): boolean =>
    !Number.isInteger(sum) || /[1-9]\d+[1-9]/.test(String(sum)) || (above.length > 2 && Math.abs(sum) >= 10)
  const isNoChance = above.length > 1 && (sums.length > 1 || sums.some(isUnlikely))
  return /^grand|:$/i.test(cellAt(row, label)) || Boolean(leavesGap) || isNoChance
}

/** The cell's number, if it is the sum of its column. */
function sumAt(row: Row, above: Row[], place: number): number | undefined {
  return numberReadings(cellAt(row, place)).find((total, convention): total is number => {
    const sum = above.reduce((soFar, other) => soFar + Number(numberReadings(cellAt(other, place))[convention] ?? 0), 0)
    return typeof total === 'number' && Math.abs(sum - total) < 0.005
  })
}
