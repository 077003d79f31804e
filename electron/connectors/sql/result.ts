import { Refusal } from '#shared/errors.ts'
import { LIMITS, megabytes } from '#shared/limits.ts'
import { type Json, type JsonObject, toText, type Value } from '#shared/value.ts'
import { distinctNames, recordMaker } from '../documents/names.ts'
import { type Cell, fromCell } from './cells.ts'
import { FILLER } from './tables.ts'

/** Takes rows one at a time, so that an endless result is refused before it fills the memory. */
export function resultOf(
  columns: { name: string; type: string | null }[],
  source: Iterable<Cell[]>,
  originalsOf?: (row: Cell[]) => (Json | undefined)[],
): Value {
  const shown = columns.map((column, index) => ({ ...column, index })).filter(({ name }) => name !== FILLER)
  const names = distinctNames(shown.map(({ name }) => name))
  const lines = names.length > 0 ? [markdownRow(names), markdownRow(names.map(() => '---'))] : []
  const makeRecord = recordMaker(names)
  const rows: JsonObject[] = []
  const keyBytes = Buffer.byteLength(JSON.stringify(names))
  let bytes = 0
  for (const cells of source) {
    const originals = originalsOf?.(cells)
    const values = shown.map((column) => originals?.[column.index] ?? fromCell(cells[column.index] ?? null, column))
    const line = markdownRow(values)
    bytes += Buffer.byteLength(line) + keyBytes
    if (bytes > LIMITS.outputBytes) {
      throw new Refusal(
        `The result is larger than the ${megabytes(LIMITS.outputBytes)} that one step can give. Ask for fewer rows or columns.`,
      )
    }
    lines.push(line)
    rows.push(makeRecord((place) => values[place]))
  }
  return { text: lines.join('\n'), data: rows }
}

function markdownRow(values: Json[]): string {
  const cells = values.map((value) =>
    typeof value === 'number' ? value : toText(value ?? '').replace(/[\\|<]|\r\n?|\n/g, escaped),
  )
  return `| ${cells.join(' | ')} |`
}

function escaped(mark: string): string {
  return mark.trim() === '' ? '<br>' : `\\${mark}`
}
