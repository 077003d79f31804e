import { partsOf } from './columns.ts'
import { cellsOf, linesOf, type Piece, withoutOverprints } from './pieces.ts'
import { tabulated, unwrapped } from './tables.ts'

/** A page's text as a person reads it, with a tab between cells, whatever the order it was drawn in. */
export function pageText(pieces: readonly Piece[]): string {
  const cells = cellsOf(withoutOverprints(pieces).sort((a, b) => a.order - b.order))
  return partsOf(cells)
    .flatMap((part) => tabulated(linesOf(unwrapped(part)).map((line) => cellsOf(line, true))))
    .join('\n')
}
