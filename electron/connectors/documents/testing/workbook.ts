import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate'

/** A text that begins with = is a formula, and `=A1*2→4` has its last result too. An object has a number's format. */
export type TestCell = string | number | boolean | null | { value: number; format: string } | { xml: string }

export interface TestSheet {
  rows: TestCell[][]
  /** XML that follows the rows, such as merged cells. */
  tail?: string
  /** The range of a table, with its totals if it has any. */
  table?: { ref: string; columns: string[]; filter?: string }
  /** The cells that a chart shows. */
  chart?: string
}

const SCHEMAS = 'http://schemas.openxmlformats.org'
const MAIN = `xmlns="${SCHEMAS}/spreadsheetml/2006/main" xmlns:r="${SCHEMAS}/officeDocument/2006/relationships"`
const TYPES = 'application/vnd.openxmlformats-officedocument'
const escaped = (text: string): string => text.replace(/[&<"]/g, (mark) => `&#${mark.charCodeAt(0)};`)

function relations(targets: [type: string, target: string][]): string {
  const all = targets.map(
    ([type, target], index) =>
      `<Relationship Id="rId${index + 1}" Type="${SCHEMAS}/officeDocument/2006/relationships/${type}" Target="/${target}"/>`,
  )
  return `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${all.join('')}</Relationships>`
}

function chartParts(number: number, cells: string): [drawing: string, chart: string] {
  const spaces = `xmlns:a="${SCHEMAS}/drawingml/2006/main" xmlns:c="${SCHEMAS}/drawingml/2006/chart" xmlns:r="${SCHEMAS}/officeDocument/2006/relationships"`
  const corner = (column: number, row: number): string =>
    `<col>${column}</col><colOff>0</colOff><row>${row}</row><rowOff>0</rowOff>`
  const axis = (kind: string, id: number): string =>
    `<c:${kind}><c:axId val="${id}"/><c:scaling/><c:axPos val="${id === 1 ? 'b' : 'l'}"/><c:crossAx val="${3 - id}"/></c:${kind}>`
  return [
    `<wsDr xmlns="${SCHEMAS}/drawingml/2006/spreadsheetDrawing" ${spaces}><twoCellAnchor><from>${corner(7, 0)}</from><to>${corner(13, 12)}</to><graphicFrame><nvGraphicFramePr><cNvPr id="${number}" name="Chart"/><cNvGraphicFramePr/></nvGraphicFramePr><xfrm/><a:graphic><a:graphicData uri="${SCHEMAS}/drawingml/2006/chart"><c:chart r:id="rId1"/></a:graphicData></a:graphic></graphicFrame><clientData/></twoCellAnchor></wsDr>`,
    `<c:chartSpace ${spaces}><c:chart><c:plotArea><c:barChart><c:barDir val="col"/><c:ser><c:idx val="0"/><c:order val="0"/><c:val><c:numRef><c:f>${cells}</c:f></c:numRef></c:val></c:ser><c:axId val="1"/><c:axId val="2"/></c:barChart>${axis('catAx', 1)}${axis('valAx', 2)}</c:plotArea></c:chart></c:chartSpace>`,
  ]
}

/** A workbook laid out as Excel does it, with none of the product's code. */
export function workbookOf(sheets: Record<string, TestSheet | TestCell[][]>, { is1904 = false } = {}): Buffer {
  const [strings, formats] = [new Map<string, number>(), new Map<string, number>()]
  const placeIn = (list: Map<string, number>, item: string): number =>
    list.get(item) ?? list.set(item, list.size).size - 1
  const parts: Record<string, string> = {}
  const types: string[] = []
  const add = (part: string, type: string, xml: string): string => {
    parts[part] = xml
    types.push(`<Override PartName="/${part}" ContentType="${TYPES}.${type}+xml"/>`)
    return part
  }

  function cellXml(cell: TestCell, at: string): string {
    if (cell === null) return ''
    if (typeof cell === 'object')
      return 'xml' in cell
        ? `<c r="${at}" ${cell.xml}</c>`
        : `<c r="${at}" s="${placeIn(formats, cell.format) + 1}"><v>${cell.value}</v></c>`
    if (typeof cell !== 'string')
      return `<c r="${at}"${typeof cell === 'boolean' ? ' t="b"' : ''}><v>${Number(cell)}</v></c>`
    if (!cell.startsWith('=')) return `<c r="${at}" t="s"><v>${placeIn(strings, cell)}</v></c>`
    const [formula = '', result] = cell.slice(1).split('→')
    const type = result?.startsWith('#') ? ' t="e"' : result === '' ? ' t="str"' : ''
    return `<c r="${at}"${type}><f>${escaped(formula)}</f>${result === undefined ? '' : `<v>${result}</v>`}</c>`
  }

  const sheetParts = Object.values(sheets).map((sheet, index): [string, string] => {
    const { rows, tail = '', table, chart }: TestSheet = Array.isArray(sheet) ? { rows: sheet } : sheet
    const n = index + 1
    const related: [string, string][] = []
    let end = tail
    if (chart) {
      const [drawing, space] = chartParts(n, chart)
      parts[`xl/drawings/_rels/drawing${n}.xml.rels`] = relations([
        ['chart', add(`xl/charts/chart${n}.xml`, 'drawingml.chart', space)],
      ])
      end += `<drawing r:id="rId${related.push(['drawing', add(`xl/drawings/drawing${n}.xml`, 'drawing', drawing)])}"/>`
    }
    if (table) {
      const columns = table.columns.map((name, place) => `<tableColumn id="${place + 1}" name="${name}"/>`)
      const xml = `<table ${MAIN} id="${n}" name="Table${n}" displayName="Table${n}" ref="${table.ref}"${table.filter ? ' totalsRowCount="1"' : ''}><autoFilter ref="${table.filter ?? table.ref}"/><tableColumns count="${columns.length}">${columns.join('')}</tableColumns></table>`
      end += `<tableParts count="1"><tablePart r:id="rId${related.push(['table', add(`xl/tables/table${n}.xml`, 'spreadsheetml.table', xml)])}"/></tableParts>`
    }
    parts[`xl/worksheets/_rels/sheet${n}.xml.rels`] = relations(related)
    const body = rows.map((cells, row) => {
      const xml = cells.map((cell, column) => cellXml(cell, `${String.fromCharCode(65 + column)}${row + 1}`))
      return `<row r="${row + 1}">${xml.join('')}</row>`
    })
    const xml = `<worksheet ${MAIN}><sheetData>${body.join('')}</sheetData>${end}</worksheet>`
    return ['worksheet', add(`xl/worksheets/sheet${n}.xml`, 'spreadsheetml.worksheet', xml)]
  })

  const codes = [...formats.keys()].map(
    (code, index) => `<numFmt numFmtId="${164 + index}" formatCode="${escaped(code)}"/>`,
  )
  const styles = `<styleSheet ${MAIN}><numFmts>${codes.join('')}</numFmts><fonts><font/></fonts><fills><fill><patternFill/></fill></fills><borders><border/></borders><cellXfs><xf numFmtId="0"/>${codes.map((_, index) => `<xf numFmtId="${164 + index}" applyNumberFormat="1"/>`).join('')}</cellXfs></styleSheet>`
  const texts = [...strings.keys()].map((text) => `<si><t xml:space="preserve">${escaped(text)}</t></si>`)
  parts['xl/_rels/workbook.xml.rels'] = relations([
    ...sheetParts,
    ['styles', add('xl/styles.xml', 'spreadsheetml.styles', styles)],
    [
      'sharedStrings',
      add('xl/sharedStrings.xml', 'spreadsheetml.sharedStrings', `<sst ${MAIN}>${texts.join('')}</sst>`),
    ],
  ])
  const tabs = Object.keys(sheets).map(
    (name, index) => `<sheet name="${escaped(name)}" sheetId="${index + 1}" r:id="rId${index + 1}"/>`,
  )
  const main = `<workbook ${MAIN}><workbookPr date1904="${Number(is1904)}"/><sheets>${tabs.join('')}</sheets></workbook>`
  parts['_rels/.rels'] = relations([['officeDocument', add('xl/workbook.xml', 'spreadsheetml.sheet.main', main)]])
  const list = `<Types xmlns="${SCHEMAS}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>${types.join('')}</Types>`
  const all = Object.entries({ '[Content_Types].xml': list, ...parts })
  return Buffer.from(zipSync(Object.fromEntries(all.map(([part, xml]) => [part, strToU8(xml)]))))
}

export function partsOf(workbook: Uint8Array): Record<string, string> {
  return Object.fromEntries(Object.entries(unzipSync(workbook)).map(([part, bytes]) => [part, strFromU8(bytes)]))
}

export const day = (value: number): TestCell => ({ value, format: 'dd/mm/yyyy' })
export const money = (value: number): TestCell => ({ value, format: '#,##0.00 "EUR"' })

/** As a person keeps it: a title, a table with a formula and totals, a chart, and other sheets. */
export function ledger(): Buffer {
  const columns = ['supplier', 'number', 'date', 'total', 'tax']
  return workbookOf({
    Ledger: {
      rows: [
        ['Invoices of the shop'],
        [],
        columns,
        ['Paper Mill', '007', day(46_356), money(1200.5), '=D4*0.2→240.1'],
        ['Couriers', '008', day(46_357), money(80), '=D5*0.2→16'],
        ['Total', null, null, '=SUM(D4:D5)→1280.5', '=SUBTOTAL(109,Table1[tax])→256.1'],
      ],
      table: { ref: 'A3:E6', filter: 'A3:E5', columns },
      chart: 'Ledger!$D$4:$D$5',
    },
    Summary: [
      ['figure', 'amount'],
      ['Spent', '=Ledger!D6→1280.5'],
      ['Left', '=Budget!B2-B2→3719.5'],
    ],
    Budget: [
      ['year', 'budget'],
      [2026, '=2500*2→5000'],
    ],
  })
}
