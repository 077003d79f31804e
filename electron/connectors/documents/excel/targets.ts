import { type Area, areaOf, referenceOf, type Token } from './references.ts'
import { isSameName, type Sheet, type Workbook } from './workbook.ts'

/** Where a formula is. */
export type Place = { sheet: Sheet; row: number; column: number }
export type Target = { sheet: Sheet; area: Area }

function tableTarget(book: Workbook, name: string, part: string, { sheet, row, column }: Place): Target | undefined {
  const table = book.tables.find((one) =>
    name
      ? isSameName(one.name, name)
      : one.sheet.part === sheet.part && one.area.left <= column && column <= one.area.right && row <= one.area.bottom,
  )
  if (!table) return undefined
  const { area, hasHeader, hasTotals } = table
  const items = Array.from(part.matchAll(/\[((?:'.|[^[\]'])+)\]/g), ([, item = '']) => item)
  const columns = items
    .filter((item) => !item.startsWith('#'))
    .map((item) => item.replace(/'(.)/g, '$1'))
    .map((item) => table.columns.findIndex((one) => isSameName(one.name, item)))
  if (columns.includes(-1)) return undefined
  const data = [area.top + Number(hasHeader), area.bottom - Number(hasTotals)]
  const rowsOf: Record<string, number[]> = {
    '#this row': [row],
    '#all': [area.top, area.bottom],
    '#headers': [area.top],
    '#totals': [area.bottom],
    '#data': data,
  }
  const named = items.flatMap((item) => (item.startsWith('#') ? (rowsOf[item.toLowerCase()] ?? []) : []))
  const rows = named.length > 0 ? named : data
  const [left, right] =
    columns.length > 0 ? [area.left + Math.min(...columns), area.left + Math.max(...columns)] : [area.left, area.right]
  return { sheet: table.sheet, area: { top: Math.min(...rows), bottom: Math.max(...rows), left, right } }
}

/** The cells that a piece of a formula names, if it names any of this workbook on one sheet. */
export function targetOf(book: Workbook, token: Token, place: Place): Target | undefined {
  if (token.part) return tableTarget(book, token.table ?? '', token.part, place)
  if (token.name) return token.call ? undefined : tableTarget(book, token.name, '', place)
  if (!token.cells) return undefined
  const reference = referenceOf(token.cells, token.sheet)
  const sheet = reference.sheet === undefined ? place.sheet : book.findSheet(reference.sheet)
  return sheet && { sheet, area: areaOf(reference) }
}
