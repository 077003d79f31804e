// Rows count from 1 and columns from 0.

export const LAST_ROW = 1_048_576
export const LAST_COLUMN = 16_383

export type Area = { top: number; left: number; bottom: number; right: number }

/** `A:A` has no row, and `1:1` no column. What is fixed has a `$`. */
type Corner = { row?: number | undefined; column?: number | undefined; isRowFixed: boolean; isColumnFixed: boolean }
export type Reference = { sheet?: string | undefined; from: Corner; to?: Corner | undefined }

function columnName(column: number): string {
  return (column >= 26 ? columnName(Math.floor(column / 26) - 1) : '') + String.fromCharCode(65 + (column % 26))
}

export function columnNumber(letters: string): number {
  let number = 0
  for (let index = 0; index < letters.length; index++) number = number * 26 + (letters.charCodeAt(index) & 31)
  return number - 1
}

export const address = (row: number, column: number): string => `${columnName(column)}${row}`

function cornerOf(text: string): Corner {
  const [, columnMark, letters, rowMark, digits] = /^(?:(\$?)([A-Z]+))?(?:(\$?)(\d+))?$/i.exec(text) ?? []
  return {
    row: digits ? Number(digits) : undefined,
    column: letters ? columnNumber(letters) : undefined,
    isRowFixed: rowMark === '$',
    isColumnFixed: columnMark === '$',
  }
}

function cornerText({ row, column, isRowFixed, isColumnFixed }: Corner): string {
  const letters = column === undefined ? '' : `${isColumnFixed ? '$' : ''}${columnName(column)}`
  return row === undefined ? letters : `${letters}${isRowFixed ? '$' : ''}${row}`
}

export function referenceOf(cells: string, sheet?: string): Reference {
  const [from = '', to] = cells.split(':')
  return {
    sheet: sheet?.replace(/^'|'$/g, '').replaceAll("''", "'"),
    from: cornerOf(from),
    to: to === undefined ? undefined : cornerOf(to),
  }
}

export function areaOf({ from, to = from }: Reference): Area {
  const rows = [from.row ?? 1, to.row ?? LAST_ROW]
  const columns = [from.column ?? 0, to.column ?? LAST_COLUMN]
  return { top: Math.min(...rows), bottom: Math.max(...rows), left: Math.min(...columns), right: Math.max(...columns) }
}

export function overlap(a: Area, b: Area): boolean {
  return a.top <= b.bottom && b.top <= a.bottom && a.left <= b.right && b.left <= a.right
}

const CELL = String.raw`\$?[A-Z]{1,3}\$?\d+`
const WORD = String.raw`[\p{L}\p{N}_.\\]`
const TOKEN = new RegExp(
  [
    '(?<text>"(?:[^"]|"")*")',
    String.raw`(?:(?<sheet>'(?:[^']|'')+'|(?:\[\d+\])?${WORD}+(?::${WORD}+)?)!)?(?<cells>${CELL}(?::${CELL})?|\$?[A-Z]{1,3}:\$?[A-Z]{1,3}|\$?\d+:\$?\d+)(?!${WORD}|[(\[!])`,
    String.raw`(?<table>${WORD}*)(?<part>\[(?:'.|[^\[\]']|\[(?:'.|[^\[\]'])*\])*\])`,
    String.raw`(?<number>(?:\d+\.?\d*|\.\d+)(?:E[-+]?\d+)?)`,
    String.raw`(?<name>${WORD}+)(?<call>\()?`,
    String.raw`(?<sign><[=>]|>=|'(?:[^']|'')+'|\S)`,
  ].join('|'),
  'giu',
)

/** `part` is what follows the name of a `table`, such as `[Amount]`. A `name` with `call` is a function's. */
export type Token = Partial<
  Record<'text' | 'sheet' | 'cells' | 'table' | 'part' | 'number' | 'name' | 'call' | 'sign', string>
>

export function tokensOf(formula: string): Token[] {
  return Array.from(formula.matchAll(TOKEN), ({ groups = {} }) => groups)
}

export function referencesIn(formula: string): Reference[] {
  return tokensOf(formula).flatMap(({ cells, sheet }) => (cells ? [referenceOf(cells, sheet)] : []))
}

/** For a formula, or a list of ranges. */
export function changeReferences(formula: string, change: (reference: Reference) => Reference): string {
  return formula.replace(TOKEN, (whole, ...rest) => {
    const { cells, sheet }: Token = rest.at(-1)
    if (!cells) return whole
    const { from, to } = change(referenceOf(cells, sheet))
    return `${sheet ? `${sheet}!` : ''}${cornerText(from)}${to ? `:${cornerText(to)}` : ''}`
  })
}

/** The formula as it is when copied that many rows down and columns across. */
export function copied(formula: string, down: number, across = 0): string {
  const move = (corner: Corner): Corner => ({
    ...corner,
    row: corner.row === undefined || corner.isRowFixed ? corner.row : corner.row + down,
    column: corner.column === undefined || corner.isColumnFixed ? corner.column : corner.column + across,
  })
  return changeReferences(formula, ({ from, to }) => ({ from: move(from), to: to && move(to) }))
}
