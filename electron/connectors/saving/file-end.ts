import fs from 'node:fs/promises'
import { contentOf } from '#shared/content.ts'
import { Refusal } from '#shared/errors.ts'
import { formatOf } from '#shared/file-formats.ts'
import { isObject } from '#shared/value.ts'
import { stampOf } from '../../workspace/files.ts'
import { ordinaryFile } from '../../workspace/writing.ts'
import { hasTotalLabel } from '../documents/csv-trimmings.ts'
import { type CsvStyle, styleOf } from '../documents/csv-write.ts'
import { inChild } from '../processes/pool.ts'
import { type Encoding, encode, HEAD_BYTES, isAscii, isUtf8File, markOf } from './encodings.ts'
import { formatted, readPart, type Save } from './save.ts'

const TAIL_BYTES = 4096
const MOST_REMEMBERED = 200

const remembered = new Map<string, { stamp: string | undefined; end: FileEnd }>()

/** What has to be known of a file to add to it. Adding a row costs the same however long the file has grown. */
export class FileEnd {
  size: number
  readonly #file: string
  readonly #mark: Encoding | undefined
  #head = ''
  #tail = ''
  #style: CsvStyle | undefined
  #isUtf8: boolean | undefined

  private constructor({ file, name }: Save) {
    this.#file = file
    this.size = ordinaryFile(file)?.size ?? 0
    this.#isUtf8 = this.size === 0 || undefined
    if (this.size === 0) return
    const head = readPart(file, 0, HEAD_BYTES)
    this.#mark = markOf(head, name)
    this.#head = this.#decode(head)
    this.#tail = this.#decode(readPart(file, Math.max(0, this.size - TAIL_BYTES), TAIL_BYTES))
  }

  /** Until `remember` is called, nobody else gets what was remembered. */
  static of(save: Save): FileEnd {
    const known = remembered.get(save.file)
    remembered.delete(save.file)
    return known && known.stamp === stampOf(save.file) ? known.end : new FileEnd(save)
  }

  /** For when the file has all that `add` gave. */
  remember(): void {
    if (remembered.size >= MOST_REMEMBERED) remembered.clear()
    remembered.set(this.#file, { stamp: stampOf(this.#file), end: this })
  }

  /** Only delimiters, names and labels are looked for, so a cut or foreign character does no harm. */
  #decode(bytes: Uint8Array): string {
    return new TextDecoder(this.#mark).decode(bytes)
  }

  /** The text that the save adds. */
  async textOf({ name, value, signal }: Save): Promise<string> {
    const format = formatOf(name)
    if (format === 'csv' && this.#head !== '') {
      const [first] = [contentOf(value)].flat()
      this.#style ??= styleOf(this.#head, name, isObject(first) ? Object.keys(first) : [])
      if (this.#style?.header.join().includes('\uFFFD')) throw this.#foreign(name)
    }
    const style = this.#style
    const text = await formatted({ name, value, append: true, style }, signal)
    if (typeof text !== 'string') throw new Refusal(`Nothing can be added to the end of ${name}.`)
    if (text === '') return text
    if (style && /\n```\s*$/.test(this.#tail))
      throw new Refusal(
        `${name} has lines of \`\`\` around its rows, so none can be added under them. Delete those lines first.`,
      )
    if (style && hasTotalLabel(this.#lastRow(style))) await this.#refuseTotals(name, signal)
    if (!this.#mark && !isAscii(text)) {
      this.#isUtf8 ??= await isUtf8File(this.#file)
      if (!this.#isUtf8) throw this.#foreign(name)
    }
    if (format !== 'csv' && format !== 'jsonl') return text
    const newline = style?.newline ?? '\n'
    return `${/(^|[\r\n])$/.test(this.#tail) ? '' : newline}${text}${/[\r\n]$/.test(text) ? '' : newline}`
  }

  /** Takes it that the text will be added, and gives its bytes. */
  add(text: string): Buffer {
    const bytes = encode(text, this.#mark)
    this.size += bytes.length
    if (!this.#style && this.#head.length < HEAD_BYTES) this.#head += text.slice(0, HEAD_BYTES)
    this.#tail = (this.#tail + text.slice(-TAIL_BYTES)).slice(-TAIL_BYTES)
    return bytes
  }

  #lastRow({ delimiter }: CsvStyle): string[] {
    const line = this.#tail.split(/[\r\n]/).findLast((found) => /[^\s,;|"]/.test(found)) ?? ''
    return line.replaceAll('"', '').split(delimiter)
  }

  async #refuseTotals(name: string, signal: AbortSignal): Promise<void> {
    // A row that is only about to be written was given as data.
    if (ordinaryFile(this.#file)?.size !== this.size) return
    const row = await inChild('totals', { text: this.#decode(await fs.readFile(this.#file)), name }, signal)
    if (row !== undefined)
      throw new Refusal(
        `${name} ends with a row of totals, which a row under it would turn into data. Delete row ${row} first, or move it up if it is data.`,
      )
  }

  #foreign(name: string): Refusal {
    return new Refusal(`${name} is not UTF-8 text, so this cannot be added to it. Save it as UTF-8 first.`)
  }
}
