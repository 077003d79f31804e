import path from 'node:path'
import { escapeUTF8 } from 'entities'
import { present, Refusal } from '#shared/errors.ts'
import { sheetNameFault } from '#shared/file-formats.ts'
import { isSameName, relationsPart, type Sheet, Workbook } from './workbook.ts'
import { attributesOf, changeElements, element, elements, prefixOf, tag, withAttributes } from './xml.ts'

const HEAD = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
const SCHEMAS = 'http://schemas.openxmlformats.org'
const MAIN = `${SCHEMAS}/spreadsheetml/2006/main`
const RELATIONS = `${SCHEMAS}/officeDocument/2006/relationships`
const TYPES = 'application/vnd.openxmlformats-officedocument.spreadsheetml'

const STYLES = [
  '<fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>',
  '<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>',
  '<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>',
  '<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>',
  '<cellXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/></cellXfs>',
  '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>',
].join('')

/** It has no sheet yet. */
export function emptyWorkbook(name: string): Workbook {
  const type = /\.xlsm$/i.test(name) ? 'application/vnd.ms-excel.sheet.macroEnabled' : `${TYPES}.sheet`
  const relations = (inner: string): string =>
    `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${inner}</Relationships>`
  const parts = {
    '[Content_Types].xml': `<Types xmlns="${SCHEMAS}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/><Override PartName="/xl/workbook.xml" ContentType="${type}.main+xml"/></Types>`,
    '_rels/.rels': relations(`<Relationship Id="rId1" Type="${RELATIONS}/officeDocument" Target="xl/workbook.xml"/>`),
    'xl/workbook.xml': `<workbook xmlns="${MAIN}" xmlns:r="${RELATIONS}"><bookViews><workbookView/></bookViews><sheets/></workbook>`,
    'xl/_rels/workbook.xml.rels': relations(''),
  }
  return new Workbook(name, new Map(Object.entries(parts).map(([part, xml]) => [part, HEAD + xml])))
}

function addTo(book: Workbook, part: string, list: string, name: string, attributes: string): void {
  book.change(part, (xml) =>
    changeElements(xml, list, ({ inner }) => ({ inner: inner + tag(prefixOf(xml) + name, { attributes }) })),
  )
}

function unused(nameOf: (count: number) => string, taken: string[]): string {
  for (let count = 1; ; count++) if (!taken.some((name) => isSameName(name, nameOf(count)))) return nameOf(count)
}

/** Gives the id by which the workbook knows it. */
function addPart(book: Workbook, part: string, type: string, xml: string): string {
  const relations = relationsPart(book.main)
  const ids = elements(book.text(relations), 'Relationship').map((found) => attributesOf(found).Id ?? '')
  const id = unused((count) => `rId${count}`, ids)
  const target = path.posix.relative(path.posix.dirname(book.main), part)
  book.change(part, () => HEAD + xml)
  addTo(book, relations, 'Relationships', 'Relationship', ` Id="${id}" Type="${RELATIONS}/${type}" Target="${target}"`)
  addTo(book, '[Content_Types].xml', 'Types', 'Override', ` PartName="/${part}" ContentType="${TYPES}.${type}+xml"`)
  return id
}

export function addSheet(book: Workbook, name: string): Sheet {
  const sheets = elements(book.text(book.main), 'sheet').map(attributesOf)
  const fault = sheetNameFault(name)
  if (fault) throw new Refusal(fault)
  if (sheets.some((sheet) => isSameName(sheet.name ?? '', name)))
    throw new Refusal(`The sheet "${name}" of ${book.name} has no cells, so it cannot hold rows. Name another.`)
  const part = unused((count) => `xl/worksheets/sheet${count}.xml`, book.parts)
  const frozen =
    '<sheetViews><sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>'
  const id = addPart(book, part, 'worksheet', `<worksheet xmlns="${MAIN}">${frozen}<sheetData/></worksheet>`)
  const number = Math.max(0, ...sheets.map(({ sheetId }) => Number(sheetId) || 0)) + 1
  const declared = book.text(book.main).match(/<[\w:]*workbook\s[^>]*xmlns:r=/) ? '' : ` xmlns:r="${RELATIONS}"`
  addTo(book, book.main, 'sheets', 'sheet', ` name="${escapeUTF8(name)}" sheetId="${number}"${declared} r:id="${id}"`)
  return book.sheet(name)
}

/** The place of that element in a list of the styles, to which it is added if need be. */
function styleEntry(
  book: Workbook,
  list: string,
  name: string,
  make: (all: string[], prefix: string) => string,
): number {
  if (!book.stylesPart) addPart(book, 'xl/styles.xml', 'styles', `<styleSheet xmlns="${MAIN}">${STYLES}</styleSheet>`)
  const part = present(book.stylesPart)
  const prefix = prefixOf(book.text(part))
  const all = elements(element(book.text(part), list)?.inner ?? '', name).map((found) => tag(prefix + name, found))
  const entry = make(all, prefix)
  if (all.includes(entry)) return all.indexOf(entry)
  book.change(part, (xml) =>
    changeElements(xml, list, ({ attributes, inner }) => ({
      attributes: withAttributes(attributes, { count: all.length + 1 }),
      inner: inner + entry,
    })),
  )
  return all.length
}

function styleWith(book: Workbook, style: number, changes: Record<string, number>): number {
  return styleEntry(book, 'cellXfs', 'xf', (all) =>
    changeElements(all[style] ?? all[0] ?? '<xf/>', 'xf', ({ attributes }) => ({
      attributes: withAttributes(attributes, changes),
    })),
  )
}

/** Formats that every spreadsheet has, and shows as is usual in its country. */
const FORMATS = { number: 0, date: 14, moment: 22 }

export function styleFor(book: Workbook, style: number, kind: keyof typeof FORMATS): number {
  return styleWith(book, style, { numFmtId: FORMATS[kind], applyNumberFormat: 1 })
}

export function boldStyle(book: Workbook): number {
  const fontId = styleEntry(book, 'fonts', 'font', ([usual = '<font/>'], prefix) =>
    changeElements(usual, 'font', ({ inner }) => ({ inner: `<${prefix}b/>${changeElements(inner, 'b', () => null)}` })),
  )
  return styleWith(book, 0, { fontId, applyFont: 1 })
}
