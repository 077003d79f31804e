import { present } from '#shared/errors.ts'
import { isLevel, isRightToLeft, type Piece } from './pieces.ts'

type Span = { left: number; right: number }

/** Lines that were drawn one under the other, with no more than the usual space between. */
type Stack = Span & { top: number; bottom: number; lines: Piece[] }

const MOST_WRAPPED_LINES = 12

function stacksOf(cells: readonly Piece[]): Stack[] {
  const stacks: Stack[] = []
  for (const cell of cells.toSorted((a, b) => a.order - b.order)) {
    const { left, right, y, size } = cell
    const stack = stacks.at(-1)
    const drop = stack ? (y - stack.bottom) / size : 0
    if (stack && drop > 0.7 && drop < 1.65 && left < stack.right && right > stack.left) {
      stack.lines.push(cell)
      Object.assign(stack, { bottom: y, left: Math.min(stack.left, left), right: Math.max(stack.right, right) })
    } else stacks.push({ left, right, top: y, bottom: y, lines: [cell] })
  }
  return stacks
}

/** Numbers or labels under each other are a column, and no wrapped text. */
function isWrapped({ lines }: Stack): boolean {
  const alone = lines.filter(({ text }) => !/\p{L}/u.test(text) || /[:：]\s*$/.test(text))
  return lines.length <= MOST_WRAPPED_LINES && alone.length * 2 < lines.length
}

/** Where a row was drawn cell by cell, the lines of each cell become one, so that they do not mix with the next cell's. */
export function unwrapped(cells: readonly Piece[]): Piece[] {
  const rows: Stack[][] = []
  for (const stack of stacksOf(cells)) {
    const last = rows.at(-1)?.at(-1)
    const slack = present(stack.lines[0]).size / 2
    const isBeside =
      last && stack.left > last.right && stack.top < last.bottom + slack && stack.bottom > last.top - slack
    if (isBeside) rows.at(-1)?.push(stack)
    else rows.push([stack])
  }
  return rows.flatMap((row) => {
    const single = row.find(({ lines }) => lines.length === 1)?.lines[0]
    // One that ends level with the row may be a heading above it.
    const fits = (stack: Stack): boolean =>
      stack.lines.length === 1 || (isWrapped(stack) && !isLevel(present(stack.lines.at(-1)), present(single)))
    if (!single || !row.every(fits) || row.every(({ lines }) => lines.length === 1))
      return row.flatMap(({ lines }) => lines)
    return row.map(({ lines, left, right }) => {
      const text = lines.map((line) => line.text.trim()).join(' ')
      return { ...present(lines[0]), left, right, y: single.y, text }
    })
  })
}

function merged(spans: readonly Span[]): Span[] {
  const columns: Span[] = []
  for (const { left, right } of spans.toSorted((a, b) => a.left - b.left)) {
    const last = columns.at(-1)
    if (last && left < last.right) last.right = Math.max(last.right, right)
    else columns.push({ left, right })
  }
  return columns
}

/** Each row's cells with tabs between. An empty cell keeps its tab, or a credit would look like a debit. */
export function tabulated(rows: readonly Piece[][]): string[] {
  const tables: { columns: Span[]; rows: Piece[][] }[] = []
  for (const row of rows) {
    const table = tables.at(-1)
    const columns = merged([...(table?.columns ?? []), ...row])
    const holds = (column: Span, spans: readonly Span[]): number =>
      spans.filter(({ left, right }) => left >= column.left && right <= column.right).length
    const fits =
      table &&
      table.columns.length > 1 &&
      columns.length <= Math.max(table.columns.length, row.length) &&
      columns.every((column) => holds(column, table.columns) <= 1 && holds(column, row) <= 1)
    if (fits) {
      table.columns = columns
      table.rows.push(row)
    } else tables.push({ columns: merged(row), rows: [row] })
  }
  return tables.flatMap(({ columns, rows: own }) => {
    const isMirrored = isRightToLeft(own.flatMap((row) => row.map(({ text }) => text)).join(''))
    return own.map((row) => {
      const byColumn = Map.groupBy(row, (cell) => columns.findLast(({ left }) => left <= cell.left))
      const texts = columns.map((column) => (byColumn.get(column) ?? []).map(({ text }) => text.trim()).join(' '))
      return (isMirrored ? texts.reverse() : texts).join('\t').trimEnd()
    })
  })
}
