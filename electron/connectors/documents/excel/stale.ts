import type { Cells } from './cells.ts'
import { Grid } from './grid.ts'
import { type Area, tokensOf } from './references.ts'
import { type Place, type Target, targetOf } from './targets.ts'
import { relationsPart, type Workbook } from './workbook.ts'
import { attributesOf, changeElements, element, prefixOf, withAttributes } from './xml.ts'

// A formula's last result is kept in the file. Other programs, and LibreOffice too, would take an outdated one for true.

/** What these read cannot be told from their text. */
const READS_ANYWHERE = /^(_xlfn\.)?(INDIRECT|OFFSET|CELL|GETPIVOTDATA|ANCHORARRAY)$/i
/** These change when rows are inserted, though no value does. */
const COUNTS_ROWS = /\b(ROWS?|COUNTBLANK)\(/i
/** A chain that winds back and forth takes a pass for each turn. Past this, all results are taken out. */
const MOST_LOOKS = 10_000_000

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

/** Cells, kept as sorted runs of rows, so that the work is in proportion to the number of formulas. */
class CellSet {
  readonly #bands = new Map<string, { part: string; left: number; right: number; runs: [number, number][] }>()

  /** The place of the first run that reaches that row. */
  static #placeOf(runs: [number, number][], row: number): number {
    let [low, high] = [0, runs.length]
    while (low < high) {
      const middle = (low + high) >> 1
      if ((runs[middle]?.[1] ?? row) < row) low = middle + 1
      else high = middle
    }
    return low
  }

  add({ sheet: { part }, area: { top, bottom, left, right } }: Target): void {
    const key = `${part} ${left} ${right}`
    const band = this.#bands.get(key) ?? { part, left, right, runs: [] }
    this.#bands.set(key, band)
    const start = CellSet.#placeOf(band.runs, top - 1)
    let end = start
    while ((band.runs[end]?.[0] ?? Infinity) <= bottom + 1) end++
    const joined = [top, bottom, ...band.runs.slice(start, end).flat()]
    band.runs.splice(start, end - start, [Math.min(...joined), Math.max(...joined)])
  }

  meets({ sheet, area }: Target): boolean {
    return this.#bands.values().some(({ part, left, right, runs }) => {
      if (part !== sheet.part || left > area.right || right < area.left) return false
      return (runs[CellSet.#placeOf(runs, area.top)]?.[0] ?? Infinity) <= area.bottom
    })
  }
}

/** The formulas that read those cells, however indirectly. */
function dependents(book: Workbook, changed: Target[], moved: Target | undefined): Formula[] {
  let rest = book.sheets.flatMap((sheet) =>
    book.cells(sheet).formulas.map((one): Formula => {
      const place = { sheet, row: one.row, column: one.column }
      return { ...one, sheet, reads: readsOf(book, one.formula, place) }
    }),
  )
  const [outdated, shifted] = [new CellSet(), new CellSet()]
  for (const target of changed) outdated.add(target)
  if (moved) shifted.add(moved)
  const found: Formula[] = []
  for (let looks = 0, before = -1; found.length > before; looks += rest.length) {
    if (looks > MOST_LOOKS) return [...found, ...rest]
    before = found.length
    rest = rest.filter((one) => {
      const { sheet, row, column, cell, formula, reads } = one
      const area: Area = cell.fills ?? { top: row, bottom: row, left: column, right: column }
      const isOutdated =
        reads === 'anything' ||
        reads.some((target) => outdated.meets(target)) ||
        (moved && COUNTS_ROWS.test(formula) && [{ sheet, area }, ...reads].some((target) => shifted.meets(target)))
      if (!isOutdated) return true
      outdated.add({ sheet, area })
      found.push(one)
      return false
    })
    // A chain may run up the sheet as well as down.
    rest.reverse()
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

/**
 * Takes out the results that a change of those cells outdates, and has the spreadsheet calculate them on opening.
 * Cells that only `moved` keep their values.
 */
export function forgetResults(book: Workbook, changed: Target[], moved?: Target): void {
  const stale = dependents(book, changed, moved)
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
