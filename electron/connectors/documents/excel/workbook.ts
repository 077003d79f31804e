import path from 'node:path'
import { zipSync } from 'fflate'
import { Refusal } from '#shared/errors.ts'
import { suggestion } from '#shared/wording.ts'
import { decode } from '../../../workspace/files.ts'
import type { Source } from '../define.ts'
import { openArchive } from '../packages/archive.ts'
import { type Cells, cellsOf } from './cells.ts'
import { type Meaning, meaningsOf } from './number-formats.ts'
import { type Area, areaOf, referenceOf } from './references.ts'
import { attributesOf, element, elements, isOn, stringIn, textIn } from './xml.ts'

export type Sheet = { name: string; part: string; isHidden: boolean }

/** What Excel's Format as Table makes. Its `area` has its header and its totals in it. */
export type Table = {
  name: string
  part: string
  sheet: Sheet
  area: Area
  hasHeader: boolean
  hasTotals: boolean
  columns: { name: string; formula: string | undefined }[]
}

export const isSameName = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase()

export function relationsPart(part: string): string {
  return path.posix.join(path.posix.dirname(part), '_rels', `${path.posix.basename(part)}.rels`)
}

/** The parts of a workbook's zip. What is made of them is kept until one is changed. */
export class Workbook {
  readonly name: string
  readonly main: string
  readonly #parts: Map<string, Uint8Array | string>
  readonly #made = new Map<string, unknown>()

  constructor(name: string, parts: Map<string, Uint8Array | string>) {
    this.name = name
    this.#parts = parts
    this.main = this.related('', 'officeDocument')[0] ?? 'xl/workbook.xml'
    if (this.main.endsWith('.bin'))
      throw new Refusal(`${name} is a binary workbook. Open it in Excel, and save it as .xlsx.`)
    if (!element(this.text(this.main), 'sheets')) throw new Error('it has no sheets')
  }

  static async open(source: Source): Promise<Workbook> {
    using archive = await openArchive(source)
    const parts = new Map<string, Uint8Array>()
    for (const file of archive.files) parts.set(file.path, Buffer.concat(await Array.fromAsync(file.bytes())))
    return new Workbook(source.name, parts)
  }

  get parts(): string[] {
    return [...this.#parts.keys()]
  }

  /** Empty if there is no such part. */
  text(part: string): string {
    const content = this.#parts.get(part) ?? ''
    if (typeof content === 'string') return content
    const text = decode(content)
    if (text === undefined) throw new Error(`${part} in it is not text`)
    return text
  }

  change(part: string, change: (xml: string) => string): void {
    const before = this.text(part)
    const after = change(before)
    if (after === before) return
    this.#parts.set(part, after.replace(/^(<\?xml[^>]*encoding=["'])utf-16\w*/i, '$1UTF-8'))
    for (const key of this.#made.keys()) if (key === part || !this.#parts.has(key)) this.#made.delete(key)
  }

  remove(part: string): void {
    this.#parts.delete(part)
  }

  bytes(): Uint8Array {
    const parts = [...this.#parts].map(([part, content]) => [
      part,
      typeof content === 'string' ? Buffer.from(content) : content,
    ])
    return zipSync(Object.fromEntries(parts), { level: 3 })
  }

  #once<T>(key: string, make: () => T): T {
    if (!this.#made.has(key)) this.#made.set(key, make())
    return this.#made.get(key) as T
  }

  #relations(from: string): { id: string; type: string; part: string }[] {
    return elements(this.text(relationsPart(from)), 'Relationship').map((relation) => {
      const { Id: id = '', Type = '', Target = '' } = attributesOf(relation)
      const named = path.posix.resolve('/', path.posix.dirname(from), Target.replaceAll('\\', '/')).slice(1)
      const part = this.#parts.has(named) ? named : (this.parts.find((one) => isSameName(one, named)) ?? named)
      return { id, type: path.posix.basename(Type), part }
    })
  }

  related(from: string, ...types: string[]): string[] {
    return this.#relations(from).flatMap(({ type, part }) => (types.includes(type) ? [part] : []))
  }

  /** Those that have cells, which a sheet that is only a chart has not. */
  get sheets(): Sheet[] {
    return this.#once('sheets', () => {
      const relations = this.#relations(this.main)
      return elements(this.text(this.main), 'sheet').flatMap((sheet) => {
        const { name = '', id, state = 'visible' } = attributesOf(sheet)
        const relation = relations.find((one) => one.id === id)
        return relation?.type === 'worksheet' ? [{ name, part: relation.part, isHidden: state !== 'visible' }] : []
      })
    })
  }

  /** With no name, the first that shows. */
  findSheet(name: string | undefined): Sheet | undefined {
    if (!name) return this.sheets.find(({ isHidden }) => !isHidden) ?? this.sheets[0]
    return (
      this.sheets.find((sheet) => isSameName(sheet.name, name)) ??
      this.sheets.find((sheet) => isSameName(sheet.name.trim(), name.trim()))
    )
  }

  sheet(name: string | undefined): Sheet {
    const sheet = this.findSheet(name)
    if (sheet) return sheet
    if (!name) throw new Refusal(`${this.name} has no sheet with cells in it.`)
    const names = this.sheets.map((one) => one.name)
    throw new Refusal(`${this.name} has no sheet "${name}".${suggestion(name, names)}`)
  }

  get is1904(): boolean {
    return this.#once('1904', () => isOn(attributesOf(element(this.text(this.main), 'workbookPr')).date1904))
  }

  get stylesPart(): string | undefined {
    return this.related(this.main, 'styles')[0]
  }

  get meanings(): Meaning[] {
    return this.#once('meanings', () => meaningsOf(this.text(this.stylesPart ?? '')))
  }

  get #strings(): string[] {
    const [part = 'xl/sharedStrings.xml'] = this.related(this.main, 'sharedStrings')
    return this.#once(part, () => elements(this.text(part), 'si').map(({ inner }) => stringIn(inner)))
  }

  cells({ part }: Sheet): Cells {
    return this.#once(part, () => cellsOf(this.text(part), this.#strings))
  }

  get tables(): Table[] {
    const tableOf = (sheet: Sheet, part: string): Table => {
      const table = element(this.text(part), 'table')
      const { displayName = '', ref = 'A1', headerRowCount, totalsRowCount } = attributesOf(table)
      const columns = elements(table?.inner ?? '', 'tableColumn').map((column) => ({
        name: textIn(attributesOf(column).name ?? ''),
        formula: textIn(element(column.inner, 'calculatedColumnFormula')?.inner ?? '') || undefined,
      }))
      const [hasHeader, hasTotals] = [headerRowCount !== '0', Number(totalsRowCount) > 0]
      return { name: displayName, part, sheet, area: areaOf(referenceOf(ref)), hasHeader, hasTotals, columns }
    }
    return this.#once('tables', () =>
      this.sheets.flatMap((sheet) => this.related(sheet.part, 'table').map((part) => tableOf(sheet, part))),
    )
  }

  /** Each name, in lower case, with the formula that it stands for. */
  get names(): { name: string; formula: string }[] {
    return this.#once('names', () =>
      elements(this.text(this.main), 'definedName').map((found) => ({
        name: attributesOf(found).name?.toLowerCase() ?? '',
        formula: textIn(found.inner),
      })),
    )
  }
}
