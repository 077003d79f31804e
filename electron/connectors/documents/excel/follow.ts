import { Grid } from './grid.ts'
import { areaOf, changeReferences, LAST_ROW, type Reference } from './references.ts'
import { isSameName, type Sheet, type Workbook } from './workbook.ts'
import { attributesOf, changeElements, element, escaped, textIn, withAttributes } from './xml.ts'

// When rows are added, all that names cells has to follow: a range over the data grows, and what was beneath moves down.

export interface Growth {
  sheet: Sheet
  left: number
  right: number
  headerRow: number
  /** The first and the last row of data before. With no data, the row under the header and the header's. */
  first: number
  last: number
  /** The last row of data after. */
  end: number
  /** The rows from `at` on move down `by` that many. */
  at: number
  by: number
}

/**
 * Which of the ranges that reach the last row grow: `none`; those over the `whole` of the data; of those, the ones whose
 * end is `fixed`; any `range`; or `any`, a single cell too.
 */
type Growing = 'none' | 'whole' | 'fixed' | 'range' | 'any'

function grows(reference: Reference, growth: Growth, growing: Growing): boolean {
  const { top, bottom, left, right } = areaOf(reference)
  if (growing === 'none' || left > growth.right || right < growth.left) return false
  if (bottom < growth.last || bottom <= growth.headerRow || top > Math.max(growth.first, growth.last)) return false
  if (growing === 'any') return true
  if (!reference.to) return false
  // With one row of data, B2:D2 is that row and not those columns.
  if (top === bottom && left !== right) return false
  return growing === 'range' || (top <= growth.first && (growing === 'whole' || reference.to.isRowFixed))
}

/** `home` is the sheet that a reference with no sheet's name means. */
export function followed(formula: string, growth: Growth, growing: Growing, home?: Sheet): string {
  const moved = (row: number): number => Math.min(row >= growth.at ? row + growth.by : row, LAST_ROW)
  return changeReferences(formula, (reference) => {
    const { sheet = home?.name, from, to = from } = reference
    if (!sheet || !isSameName(sheet, growth.sheet.name) || from.row === undefined || to.row === undefined)
      return reference
    const [top, bottom] = [moved(from.row), Math.max(moved(to.row), grows(reference, growth, growing) ? growth.end : 0)]
    return { from: { ...from, row: top }, to: reference.to || bottom !== top ? { ...to, row: bottom } : undefined }
  })
}

/** A formula of a cell, as it is to be. */
export function followedCell(formula: string, growth: Growth, home: Sheet, row: number, column: number): string {
  const isInColumns = home.part === growth.sheet.part && column >= growth.left && column <= growth.right
  if (!isInColumns || row < growth.last || row <= growth.headerRow) return followed(formula, growth, 'whole', home)
  // A running total ends at its own row, and has to stay so.
  if (row <= growth.end && row < growth.at) return followed(formula, growth, 'fixed', home)
  return followed(formula, growth, /^(SUM\(|SUBTOTAL\(\d+,)[$A-Z\d]+\)$/i.test(formula) ? 'any' : 'range', home)
}

function followTexts(xml: string, names: string, change: (text: string) => string): string {
  return changeElements(xml, names, ({ inner }) => {
    // A newer kind of rule has its formula in an element of its own.
    if (inner.includes('<')) return {}
    const after = change(textIn(inner))
    return after === textIn(inner) ? {} : { inner: escaped(after) }
  })
}

function followAttribute(xml: string, names: string, attribute: string, change: (text: string) => string): string {
  const start = new RegExp(`(<(?:[\\w.-]+:)?(?:${names})\\s(?:[^>"]|"[^"]*")*?(?<=\\s)${attribute}=")([^"]*)`, 'g')
  return xml.replace(start, (_, before: string, ranges: string) => before + change(ranges))
}

function followCells(book: Workbook, home: Sheet, growth: Growth, open: () => Grid): void {
  const { formulas } = book.cells(home)
  const isHome = home.part === growth.sheet.part
  const changes = formulas.map((one) => ({
    ...one,
    after: followedCell(one.formula, growth, home, one.row, one.column),
  }))
  // A formula that cells share is written out in each, once it no longer fits them all, or its first may be overwritten.
  const isChanged = ({ row, formula, after }: (typeof changes)[number]): boolean =>
    after !== formula || (isHome && row > growth.last)
  const groups = new Set(changes.filter(isChanged).map(({ cell }) => cell.group))
  for (const change of changes) {
    const { row, column, cell, after } = change
    if (!isChanged(change) && (cell.group === undefined || !groups.has(cell.group))) continue
    const written = open().row(row).cells.get(column)
    if (!written) continue
    written.inner = changeElements(written.inner, 'f', (found) => {
      const { ref } = attributesOf(found)
      const changed =
        cell.fills && ref
          ? { ref: followed(ref, growth, 'none', home) }
          : { t: undefined, si: undefined, ref: undefined }
      return { attributes: withAttributes(found.attributes, changed), inner: escaped(after) }
    })
  }
}

/** Pictures, charts and comments that are beneath the new rows move with their cells. Their rows count from 0. */
function moveDrawings(book: Workbook, { sheet, at, by }: Growth): void {
  const move = (xml: string, name: string): string => followTexts(xml, name, (row) => String(Number(row) + by))
  const isBeneath = (xml: string, name: string): boolean => Number(element(xml, name)?.inner) + 1 >= at
  for (const part of book.related(sheet.part, 'drawing', 'vmlDrawing'))
    book.change(part, (xml) =>
      changeElements(xml, 'twoCellAnchor|oneCellAnchor|ClientData', ({ inner }) =>
        isBeneath(inner, 'row|Row') ? { inner: move(inner, 'row|Row') } : {},
      ),
    )
}

/** Gives the grid of the sheet that grows, with room made, for the caller to fill and to put back. */
export function makeRoom(book: Workbook, growth: Growth): Grid {
  const { sheet, at, by } = growth
  const following = (growing: Growing, home?: Sheet) => (text: string) => followed(text, growth, growing, home)
  const grid = new Grid(book.text(sheet.part))

  for (const home of book.sheets) {
    let other: Grid | undefined
    const open = (): Grid => {
      if (home.part === sheet.part) return grid
      other ??= new Grid(book.text(home.part))
      return other
    }
    followCells(book, home, growth, open)
    const rules = (xml: string): string =>
      followTexts(followTexts(xml, 'formula[12]?', following('fixed', home)), 'f', following('whole', home))
    if (home.part === sheet.part) grid.tail = rules(grid.tail)
    else
      book.change(home.part, (before) => {
        const xml = other?.toString() ?? before
        const end = xml.lastIndexOf('sheetData')
        return xml.slice(0, end) + rules(xml.slice(end))
      })
  }

  const [moving, ranges, formats] = [following('none', sheet), following('range', sheet), following('any', sheet)]
  // A filter over a header with nothing under it yet grows too.
  const table = (text: string): string => followed(text, { ...growth, headerRow: growth.headerRow - 1 }, 'any', sheet)
  grid.tail = followAttribute(grid.tail, 'mergeCell|hyperlink', 'ref', moving)
  grid.tail = followAttribute(grid.tail, 'autoFilter', 'ref', table)
  grid.tail = followAttribute(grid.tail, 'sortState|sortCondition', 'ref', ranges)
  grid.tail = followAttribute(
    grid.tail,
    'conditionalFormatting|dataValidation|ignoredError|protectedRange',
    'sqref',
    formats,
  )
  grid.tail = changeElements(grid.tail, 'conditionalFormatting|dataValidation', ({ inner }) => ({
    inner: followTexts(inner, 'sqref', formats),
  }))
  grid.tail = changeElements(grid.tail, 'sparkline', ({ inner }) => ({ inner: followTexts(inner, 'sqref', moving) }))
  // It is only a hint, which some readers would take for the end of the sheet.
  grid.head = changeElements(grid.head, 'dimension', () => null)

  for (const { part, sheet: home, area, hasTotals } of book.tables) {
    // A table's last row is its totals, so it cannot grow over rows that were typed under those.
    const isClosed = hasTotals && area.bottom <= growth.last
    const isGrowing =
      home.part === sheet.part && area.top === growth.headerRow && area.left === growth.left && !isClosed
    book.change(part, (xml) => {
      const formulas = followTexts(xml, 'calculatedColumnFormula|totalsRowFormula', following('fixed', home))
      if (home.part !== sheet.part) return formulas
      const grown = (text: string): string =>
        followed(text, { ...growth, headerRow: 0, last: Math.min(growth.last, area.bottom) }, 'any', sheet)
      const sized = followAttribute(
        formulas,
        'table|autoFilter|sortState|sortCondition',
        'ref',
        isGrowing ? grown : moving,
      )
      if (isGrowing) return sized.replace(/\sinsertRow="\w+"/, '')
      if (!hasTotals || area.bottom !== at) return sized
      // Its filter has to end right above its totals.
      return followAttribute(sized, 'autoFilter', 'ref', (text) => text.replace(/\d+$/, String(at + by - 1)))
    })
  }
  book.change(book.main, (xml) => followTexts(xml, 'definedName', following('whole')))
  for (const part of book.parts) {
    if (/\/pivotCacheDefinition[^/]*\.xml$/.test(part))
      book.change(part, (xml) => {
        const source = attributesOf(element(xml, 'worksheetSource')).sheet ?? ''
        return isSameName(source, sheet.name) ? followAttribute(xml, 'worksheetSource', 'ref', ranges) : xml
      })
    // A chart goes on showing the cells that it showed.
    else if (by > 0 && /\/charts\/chart[^/]*\.xml$/.test(part))
      book.change(part, (xml) => followTexts(xml, 'f', following('none')))
  }
  if (by === 0) return grid
  for (const part of book.related(sheet.part, 'comments', 'threadedComment', 'pivotTable'))
    book.change(part, (xml) => followAttribute(xml, 'comment|threadedComment|location', 'ref', moving))
  moveDrawings(book, growth)
  grid.insert(at, by)
  return grid
}
