import { Refusal } from '#shared/errors.ts'
import { type Field, isRequired } from '#shared/flow/fields.ts'
import type { Json, JsonObject } from '#shared/value.ts'
import { counted, suggestion } from '#shared/wording.ts'
import { typedColumn } from './csv-fields.ts'
import { isBlank, layoutOf, splitRows } from './csv-layout.ts'
import { type Row, withoutTrimmings } from './csv-trimmings.ts'
import { columnsNamed, distinctNames, recordMaker } from './names.ts'

type Table = { header: string[]; rows: Row[]; delimiter: string }

export function usualDelimiter(name: string): string {
  return /\.tsv$/i.test(name) ? '\t' : ','
}

export function readCsv(text: string, name: string, fields: readonly Field[]): JsonObject[] {
  const { header, rows, delimiter } = tableOf(text, name, fields)
  if (header.length === 0) return []
  const cellsAt = (place: number): string[] => rows.map(({ cells }) => cells[place] ?? '')
  const columns: { key: string; values: Json[] }[] = header.map((key, place) => ({ key, values: cellsAt(place) }))

  for (const field of fields) {
    const [place, another] = columnsNamed(header, field.name)
    if (another !== undefined) throw new Refusal(`${name} has more than one column "${field.name}". Rename one.`)
    if (place === undefined) {
      if (isRequired(field)) {
        throw new Refusal(`${name} has no column "${field.name}".${suggestion(field.name, header.filter(Boolean))}`)
      }
      columns.push({ key: field.name, values: rows.map(() => field.default ?? null) })
      continue
    }
    const fail = (index: number, fault: string): never => {
      throw new Refusal(`${name}, row ${rows[index]?.number}, column "${header[place]}": ${fault}`)
    }
    columns[place] = { key: field.name, values: typedColumn(field, { cells: cellsAt(place), delimiter, fail }) }
  }

  const kept = columns
    .map(({ key, values }, place) => ({
      key: key || `column ${place + 1}`,
      values,
      isSpare: !key && isBlank(cellsAt(place)),
    }))
    .filter(({ isSpare }) => !isSpare)
  const makeRecord = recordMaker(distinctNames(kept.map(({ key }) => key)))
  return rows.map((_, index) => makeRecord((place) => kept[place]?.values[index]))
}

function tableOf(text: string, name: string, fields: readonly Field[]): Table {
  if (text.includes('\0'))
    throw new Refusal(
      `${name} has a NUL character in it, so it is not plain text. If it is UTF-16, set the step’s "encoding" to utf-16le.`,
    )
  const names = fields.map((field) => field.name)
  const { body, delimiter, headerRow } = layoutOf(text, names, usualDelimiter(name))
  const { data, errors } = splitRows(body, delimiter)
  const [error] = errors
  if (error) {
    throw new Refusal(
      `${name}, row ${(error.row ?? 0) + 1}: a cell begins with a quote and does not end with one. Close it, and double any quotes inside it.`,
    )
  }
  const titles = data[headerRow] ?? []
  // Spaces around the header's cells show that the file is padded, and that spaces in the others mean nothing.
  const isPadded = titles.some((title) => title !== title.trim())
  const header = titles.map(unpadded)
  const rows = data
    .map((cells, index): Row => ({ number: index + 1, cells: isPadded ? cells.map(unpadded) : cells }))
    .filter(({ number, cells }) => number > headerRow + 1 && !isBlank(cells))
  const long = rows.find(({ cells }) => cells.length > header.length && !isBlank(cells.slice(header.length)))
  if (long) {
    throw new Refusal(
      `${name}, row ${long.number}: there are ${counted(long.cells.length, 'cell')}, but the header in row ${headerRow + 1} has ${header.length}. Put quotes around a cell that has ${JSON.stringify(delimiter)} in it.`,
    )
  }
  return { header, rows: withoutTrimmings(rows), delimiter }
}

/** After a space, the parser takes a quote as part of the cell. */
function unpadded(cell: string): string {
  return /^\s+"(.*)"\s*$/.exec(cell)?.[1]?.replaceAll('""', '"') ?? cell.trim()
}
