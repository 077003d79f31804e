import { columnAt, splitSheet } from './cells.ts'
import { address } from './references.ts'
import { attributesOf, type Element, elements, escaped, tag, withAttributes } from './xml.ts'

type OpenRow = { attributes: string; cells: Map<number, Element> }

/** A sheet's XML while it is changed. A row is taken apart only if it is touched. */
export class Grid {
  head: string
  tail: string
  readonly prefix: string
  #rows = new Map<number, Element | OpenRow>()

  constructor(xml: string) {
    const { head, body, tail, prefix } = splitSheet(xml)
    this.head = head
    this.tail = tail
    this.prefix = prefix
    let number = 0
    for (const row of elements(body, 'row')) {
      number = Number(attributesOf(row).r ?? number + 1)
      this.#rows.set(number, row)
    }
  }

  row(number: number): OpenRow {
    const row = this.#rows.get(number) ?? { attributes: '', inner: '' }
    if ('cells' in row) return row
    const cells = new Map<number, Element>()
    let column = -1
    for (const cell of elements(row.inner, 'c')) {
      column = columnAt(attributesOf(cell).r, column)
      cells.set(column, cell)
    }
    const open = { attributes: row.attributes, cells }
    this.#rows.set(number, open)
    return open
  }

  /** `inner` is what `value` or `formula` gave. */
  set(row: number, column: number, style: number, inner = '', type?: string): void {
    const attributes = `${style ? ` s="${style}"` : ''}${type ? ` t="${type}"` : ''}`
    this.row(row).cells.set(column, { attributes, inner })
  }

  value(value: string | number | boolean): [inner: string, type?: string] {
    const p = this.prefix
    // Text of this kind is never taken for a number or a formula.
    if (typeof value === 'string')
      return [`<${p}is><${p}t xml:space="preserve">${escaped(value)}</${p}t></${p}is>`, 'inlineStr']
    return [`<${p}v>${Number(value)}</${p}v>`, typeof value === 'boolean' ? 'b' : undefined]
  }

  formula(formula: string, attributes = ''): string {
    return tag(`${this.prefix}f`, { attributes, inner: escaped(formula) })
  }

  /** Makes room for `count` rows at that number. */
  insert(at: number, count: number): void {
    const numbers = [...this.#rows.keys()]
    this.#rows = new Map(
      numbers.map((number) =>
        number < at ? [number, this.#rows.get(number) ?? this.row(number)] : [number + count, this.row(number)],
      ),
    )
  }

  clear(): void {
    this.#rows.clear()
  }

  toString(): string {
    const p = this.prefix
    const rows = [...this.#rows]
      .sort(([a], [b]) => a - b)
      .map(([number, row]) => {
        if (!('cells' in row)) return tag(`${p}row`, row)
        const cells = [...row.cells]
          .sort(([a], [b]) => a - b)
          .map(([column, { attributes, inner }]) => {
            const rest = /\sr\s*=/.test(attributes) ? withAttributes(attributes, { r: undefined }) : attributes
            return tag(`${p}c`, { attributes: ` r="${address(number, column)}"${rest}`, inner })
          })
        const rest = withAttributes(row.attributes, { r: undefined, spans: undefined })
        return tag(`${p}row`, { attributes: ` r="${number}"${rest}`, inner: cells.join('') })
      })
    return `${this.head}${tag(`${p}sheetData`, { inner: rows.join('') })}${this.tail}`
  }
}
