import Papa from 'papaparse'
import { looseName } from './names.ts'

const SAMPLE_ROWS = 200
const SAMPLE_LENGTH = 256 * 1024
// A tie goes to the earlier one, since commas are the likeliest to stand inside a cell.
const DELIMITERS = ['\t', ';', ',', '|']
/** For a file with one column. */
export const NO_DELIMITER = '\u001f'
const PHRASE = /\S\s+\S+\s+\S/
const EARLY_GAP = /^(.+\n){1,3}\n+.+\n./
const SEP_LINE = /^"?sep=(.)"?[,;\t]*(?=\n|$)/i
const CODE_FENCE = /^```\w*(\r?\n)(.*\n)```\s*$/s

export type Layout = {
  delimiter: string
  /** The header's place among the rows, from 0. Past the last row if there is none. */
  headerRow: number
  /** The text with plain line ends, and a blank in place of any `sep=` line or code fence. */
  body: string
  /** It is taken for one column, though its header could as well be a title. */
  mayHaveTitle?: true
}

export function splitRows(body: string, delimiter: string, preview = 0): Papa.ParseResult<string[]> {
  // Blank rows are kept here, so that a message can give a row the number that a spreadsheet gives it.
  return Papa.parse<string[]>(body, { delimiter, newline: '\n', preview })
}

/** As `splitRows`, but it keeps no row. `isMisquoted` is for one with a quote that is not closed where it should be. */
export function forEachRow({ body, delimiter }: Layout, take: (cells: string[], isMisquoted: boolean) => void): void {
  Papa.parse<string[]>(body, { delimiter, newline: '\n', step: ({ data, errors }) => take(data, errors.length > 0) })
}

/** Models put one around what they write. */
export function withoutFence(text: string): string {
  return text.replace(CODE_FENCE, '$2')
}

export function isBlank(row: readonly string[]): boolean {
  return row.every((cell) => cell.trim() === '')
}

/** Finds the delimiter and the header. Columns that are expected, by `names`, settle any doubt. */
export function layoutOf(text: string, names: readonly string[], usual: string): Layout {
  const plain = text.replace(/\r+\n|\r/g, '\n')
  // Neither of these can be a delimiter.
  const declared = SEP_LINE.exec(plain)?.[1]?.replace(/["\ufeff]/, ',')
  const body = plain.replace(SEP_LINE, '').replace(CODE_FENCE, '$1$2')
  const sample = body.slice(0, SAMPLE_LENGTH)
  const wanted = new Set(names.map(looseName))
  const delimiters = declared ? [declared] : [NO_DELIMITER, ...DELIMITERS]
  const best = delimiters
    .map((delimiter) => ({ delimiter, ...tryDelimiter(sample, delimiter, wanted) }))
    .reduce((a, b) => (b.named > a.named || (b.named === a.named && b.fit > a.fit) ? b : a))
  const isSettled = declared !== undefined || best.named > 0 || !/[,;|]/.test(best.delimiter)
  const doubt = isSettled
    ? 'table'
    : oneColumnOrTable(splitRows(sample, best.delimiter, SAMPLE_ROWS).data, best.headerRow)
  if (doubt !== 'table') {
    const { headerRow } = tryDelimiter(sample, NO_DELIMITER, wanted)
    return {
      delimiter: usual === '\t' ? usual : NO_DELIMITER,
      headerRow,
      body,
      ...(doubt === 'either' && { mayHaveTitle: true }),
    }
  }
  // One column in a .tsv file is still a .tsv file, with its quotes.
  const delimiter = best.delimiter === NO_DELIMITER && usual === '\t' ? usual : best.delimiter
  const hasGapNearTop =
    best.delimiter === NO_DELIMITER && best.named === 0 && best.headerRow === 0 && EARLY_GAP.test(sample)
  return { delimiter, headerRow: best.headerRow, body, ...(hasGapNearTop && { mayHaveTitle: true }) }
}

/** The header's place among the rows, and how many of the `wanted` columns, by their loose names, a row has at most. */
export function findHeader(rows: string[][], wanted: Set<string>): { headerRow: number; named: number } {
  const byShape = headerByShape(rows)
  const counts = rows.map((row) => new Set(row.map(looseName).filter((name) => wanted.has(name))).size)
  const named = Math.max(0, ...counts)
  return { headerRow: named > (counts[byShape] ?? 0) ? counts.indexOf(named) : byShape, named }
}

function tryDelimiter(
  sample: string,
  delimiter: string,
  wanted: Set<string>,
): { headerRow: number; named: number; fit: number } {
  const { data: rows, errors } = splitRows(sample, delimiter, SAMPLE_ROWS)
  const { headerRow, named } = findHeader(rows, wanted)
  const header = rows[headerRow] ?? []
  if (delimiter === NO_DELIMITER) return { headerRow, named, fit: 0 }

  const above = rows.slice(0, headerRow)
  const titlesTouching = above.length - above.findLastIndex(isBlank) - 1
  // One column of numbers with decimal commas looks like two columns under a title.
  if (header.length < 2 || (titlesTouching > 0 && header.every(isNumeric))) return { headerRow, named, fit: -1 }
  const fits = rows
    .slice(headerRow + 1)
    .filter((row) => !isBlank(row))
    .map((row): number => (row.length === 1 ? -1 : row.length === header.length ? 1 : 0.5))
  const misquoted = errors.filter(({ code }) => code === 'InvalidQuotes').length
  const fit = fits.reduce((a, b) => a + b, 1) - titlesTouching / 2 - misquoted
  // A first line that splits is a header, however ragged the rest. Only a few commas in one column look the same.
  return { headerRow, named, fit: above.every(isBlank) ? Math.max(fit, 0.25) : fit }
}

const isNumeric = (cell: string): boolean => /^[-+]?\d[\d.,/: -]*$/.test(cell.trim())
const filledIn = (row: readonly string[]): number => row.filter((cell) => cell.trim() !== '').length
const reachOf = (row: readonly string[]): number => row.findLastIndex((cell) => cell.trim() !== '') + 1

/** Under lines with no delimiter, those that have one are a table with a title, or cells of one column such as `Lee, Ann`. */
function oneColumnOrTable(rows: string[][], headerRow: number): 'table' | 'column' | 'either' {
  const above = rows.slice(0, headerRow)
  const [header = [], ...below] = rows.slice(headerRow).filter((row) => !isBlank(row))
  const [title] = above.at(-1) ?? []
  if (!title?.trim() || above.some((row) => row.length > 1)) return 'table'
  const namesNumbers = header.some(
    (cell, place) => !/\d/.test(cell) && below.filter((row) => /\d/.test(row[place] ?? '')).length > below.length / 2,
  )
  const isEven = below.every((row) => row.length === header.length)
  if (namesNumbers && isEven && !header.some(isNumeric)) return 'table'
  if (!isEven || header.some(isNumeric) || header.slice(1).every((cell) => cell.startsWith(' '))) return 'column'
  return PHRASE.test(title) && !title.trim().endsWith('?') ? 'table' : 'either'
}

/** The header is the first row that is as wide as the table. */
function headerByShape(rows: string[][]): number {
  const width = commonest(rows.map(reachOf).filter((reach) => reach > 1))
  if (width === undefined) return headerOfOneColumn(rows)
  const first = rows.findIndex((row) => reachOf(row) >= width && filledIn(row) >= Math.min(2, width - 1))
  if (first < 0) return rows.findIndex((row) => !isBlank(row))
  // A header with too few cells must not pass for a title, or the first row of data would take its place.
  const above = rows[first - 1] ?? []
  const readsAsHeader = filledIn(above) > width / 2 && !/[\d:]/.test(above.join())
  if (filledIn(above) <= 1 || !(readsAsHeader || rows[first]?.some(isNumeric))) return first
  // Nor may it be passed over where the first rows of data are short too.
  const isRow = (row: string[]): boolean =>
    filledIn(row) >= filledIn(above) && !row.some((cell) => cell.trim().endsWith(':'))
  return rows.findLastIndex((row, index) => index < first - 1 && !isRow(row)) + 1
}

/** Here a title can be told from a header only by the gap under it and by its reading like a phrase. */
function headerOfOneColumn(rows: string[][]): number {
  const filled = rows.flatMap((row, index) => (isBlank(row) ? [] : [index]))
  const [first = rows.length, second = 0, third = 0] = filled
  const isTitle = second > first + 1 && third === second + 1 && PHRASE.test(rows[first]?.[0] ?? '')
  return isTitle ? second : first
}

function commonest(numbers: number[]): number | undefined {
  const groups = [...Map.groupBy(numbers, (number) => number)]
  return groups.sort(([a, allA], [b, allB]) => allB.length - allA.length || b - a)[0]?.[0]
}
