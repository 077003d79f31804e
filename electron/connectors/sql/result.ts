import { Refusal } from '#shared/errors.ts'
import { LIMITS, megabytes } from '#shared/limits.ts'
import { type Json, type JsonObject, toText, type Value } from '#shared/value.ts'
import { distinctNames, recordMaker } from '../documents/names.ts'
import { type Cell, fromCell } from './cells.ts'
import { FILLER } from './tables.ts'

/** Takes rows one at a time, so that an endless result is refused before it fills the memory. */
export class ResultTable {
  readonly #lines: string[]
  readonly #rows: JsonObject[] = []
  readonly #makeRecord: ReturnType<typeof recordMaker>
  readonly #keyBytes: number
  #bytes = 0

  constructor(columns: string[]) {
    const names = distinctNames(columns)
    this.#lines = names.length > 0 ? [markdownRow(names), markdownRow(names.map(() => '---'))] : []
    this.#makeRecord = recordMaker(names)
    this.#keyBytes = Buffer.byteLength(JSON.stringify(names))
  }

  add(values: Json[]): this {
    const line = markdownRow(values)
    this.#bytes += Buffer.byteLength(line) + this.#keyBytes
    if (this.#bytes > LIMITS.outputBytes) {
      throw new Refusal(
        `The result is larger than the ${megabytes(LIMITS.outputBytes)} that one step can give. Ask for fewer rows or columns.`,
      )
    }
    this.#lines.push(line)
    this.#rows.push(this.#makeRecord(values))
    return this
  }

  toValue(): Value {
    return { text: this.#lines.join('\n'), data: this.#rows }
  }
}

/** What a statement gives that has no rows to give. */
export function changesOf(count: number): Value {
  return new ResultTable(['changes']).add([count]).toValue()
}

export function resultOf(
  columns: { name: string; type: string | null }[],
  source: Iterable<Cell[]>,
  originalsOf?: (row: Cell[]) => (Json | undefined)[],
): Value {
  const shown = columns.map((column, index) => ({ ...column, index })).filter(({ name }) => name !== FILLER)
  const table = new ResultTable(shown.map(({ name }) => name))
  for (const cells of source) {
    const originals = originalsOf?.(cells)
    table.add(shown.map((column) => originals?.[column.index] ?? fromCell(cells[column.index] ?? null, column)))
  }
  return table.toValue()
}

function markdownRow(values: Json[]): string {
  return `| ${values.map(markdownCell).join(' | ')} |`
}

function markdownCell(value: Json): string | number {
  if (typeof value === 'number') return value
  const text = toText(value ?? '')
  // Few cells have anything to escape, and looking is quicker than replacing.
  return /[\\|<\r\n]/.test(text) ? text.replace(/[\\|<]|\r\n?|\n/g, escaped) : text
}

function escaped(mark: string): string {
  return mark.trim() === '' ? '<br>' : `\\${mark}`
}
