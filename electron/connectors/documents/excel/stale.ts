import type { Cells } from './cells.ts'
import { Grid } from './grid.ts'
import { type Area, overlap, tokensOf } from './references.ts'
import { type Place, type Target, targetOf } from './targets.ts'
import { relationsPart, type Workbook } from './workbook.ts'
import { attributesOf, changeElements, element, prefixOf, withAttributes } from './xml.ts'

// A formula's last result is kept in the file. Other programs, and LibreOffice too, would take an outdated one for true.

/** What these read cannot be told from their text. */
const READS_ANYWHERE = /^(_xlfn\.)?(INDIRECT|OFFSET|CELL|GETPIVOTDATA|ANCHORARRAY)$/i
const MOST_PASSES = 20

type Formula = Cells['formulas'][number] & Place & { reads: Target[] | 'anything' }

function readsOf(book: Workbook, formula: string, place: Place, seen: string[] = []): Formula['reads'] {
  const reads: Target[] = []
  for (const token of tokensOf(formula)) {
    const name = token.name?.toLowerCase() ?? ''
    const target = targetOf(book, token, place)
    if (target) reads.push(target)
    else if (token.call ? READS_ANYWHERE.test(name) : token.part || token.sheet?.includes(':')) return 'anything'
    else if (name && !seen.includes(name))
      for (const defined of book.names.filter((one) => one.name === name)) {
        const inner = readsOf(book, defined.formula, place, [...seen, name])
        if (inner === 'anything') return inner
        reads.push(...inner)
      }
  }
  return reads
}

/** The formulas that read those cells, however indirectly, and perhaps a few more. */
function dependents(book: Workbook, changed: Target): Formula[] {
  let rest = book.sheets.flatMap((sheet) =>
    book.cells(sheet).formulas.map((one): Formula => {
      const place = { sheet, row: one.row, column: one.column }
      return { ...one, sheet, reads: readsOf(book, one.formula, place) }
    }),
  )
  // One area for each column keeps the work in proportion to the number of formulas.
  const outdated = new Map<string, Target>([['', changed]])
  const found: Formula[] = []
  const isOutdated = ({ sheet, area }: Target): boolean =>
    outdated.values().some((other) => other.sheet.part === sheet.part && overlap(other.area, area))
  for (let pass = 0, before = -1; found.length > before; pass++) {
    if (pass === MOST_PASSES) return [...found, ...rest]
    before = found.length
    rest = rest.filter((formula) => {
      const { sheet, row, column, cell, reads } = formula
      if (reads !== 'anything' && !reads.some(isOutdated)) return true
      const own: Area = cell.fills ?? { top: row, bottom: row, left: column, right: column }
      const key = `${sheet.part} ${own.left} ${own.right}`
      const { top, bottom } = outdated.get(key)?.area ?? own
      outdated.set(key, { sheet, area: { ...own, top: Math.min(top, own.top), bottom: Math.max(bottom, own.bottom) } })
      found.push(formula)
      return false
    })
  }
  return found
}

function askToCalculate(book: Workbook): void {
  book.change(book.main, (xml) => {
    if (element(xml, 'calcPr'))
      return changeElements(xml, 'calcPr', ({ attributes }) => ({
        attributes: withAttributes(attributes, { fullCalcOnLoad: 1 }),
      }))
    // Its place is after the last of these.
    const last = [
      ...xml.matchAll(/<\/(\w+:)?(sheets|functionGroups|externalReferences|definedNames)>|<(\w+:)?definedNames\s*\/>/g),
    ].at(-1)
    const end = last ? last.index + last[0].length : 0
    return `${xml.slice(0, end)}<${prefixOf(xml)}calcPr fullCalcOnLoad="1"/>${xml.slice(end)}`
  })
}

/** It lists the cells that have formulas. Excel makes it anew, but calls a file damaged whose list is wrong. */
function dropCalculationChain(book: Workbook): void {
  for (const part of book.related(book.main, 'calcChain')) {
    book.remove(part)
    book.change(relationsPart(book.main), (xml) =>
      changeElements(xml, 'Relationship', (found) => (attributesOf(found).Type?.endsWith('/calcChain') ? null : {})),
    )
    book.change('[Content_Types].xml', (xml) =>
      changeElements(xml, 'Override', (found) => (attributesOf(found).PartName === `/${part}` ? null : {})),
    )
  }
}

/** Takes out the results that a change of those cells outdates, and has the spreadsheet calculate them on opening. */
export function forgetResults(book: Workbook, changed: Target): void {
  const stale = dependents(book, changed)
  for (const [part, formulas] of Map.groupBy(
    stale.filter(({ cell }) => cell.value !== undefined),
    ({ sheet }) => sheet.part,
  ))
    book.change(part, (xml) => {
      const grid = new Grid(xml)
      for (const { row, column, cell } of formulas) {
        const { top, bottom, left, right } = cell.fills ?? { top: row, bottom: row, left: column, right: column }
        for (let number = top; number <= bottom; number++)
          for (const [place, written] of grid.row(number).cells) {
            if (place < left || place > right) continue
            written.attributes = withAttributes(written.attributes, { t: undefined, vm: undefined })
            written.inner = changeElements(written.inner, 'v|is', () => null)
          }
      }
      return grid.toString()
    })
  for (const part of book.related(book.main, 'pivotCacheDefinition'))
    book.change(part, (xml) =>
      element(xml, 'worksheetSource')
        ? changeElements(xml, 'pivotCacheDefinition', ({ attributes }) => ({
            attributes: withAttributes(attributes, { refreshOnLoad: 1 }),
          }))
        : xml,
    )
  dropCalculationChain(book)
  if (book.sheets.some((sheet) => book.cells(sheet).formulas.length > 0)) askToCalculate(book)
}
