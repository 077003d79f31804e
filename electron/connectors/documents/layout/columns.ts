import { cellsOf, isRightToLeft, linesOf, type Piece } from './pieces.ts'

const FEWEST_LINES = 3

function isWordy({ text, left, right, size }: Piece): boolean {
  return right - left > 8 * size && (text.match(/\p{L}/gu)?.length ?? 0) > text.length / 2
}

/** Running text fills its column, which the cells of a table do not. */
function isProse(cells: readonly Piece[]): boolean {
  const wordy = cells.filter(isWordy)
  const widths = wordy.map(({ left, right }) => right - left).sort((a, b) => a - b)
  const usual = widths[Math.floor(widths.length * 0.8)] ?? 0
  const full = wordy.filter(({ left, right }) => right - left > 0.8 * usual)
  const length = (list: readonly Piece[]): number => list.reduce((sum, { text }) => sum + text.length, 0)
  return full.length >= FEWEST_LINES && length(full) > 0.55 * length(cells)
}

/** Columns are drawn one after the other, and a table mostly row by row. */
function areColumns(cells: readonly Piece[], x: number): boolean {
  const [left, right] = [cells.filter((cell) => cell.left < x), cells.filter((cell) => cell.left >= x)]
  if (!isProse(left) || !isProse(right)) return false
  const sides = cells.toSorted((a, b) => a.order - b.order).map((cell) => cell.left < x)
  const turns = sides.filter((side, index) => index > 0 && side !== sides[index - 1]).length
  return turns <= Math.max(1, Math.min(linesOf(left).length, linesOf(right).length) / 4)
}

/** The stretches of lines that nothing crosses `x` in. A wide gap ends one, as under a page's heading. */
function stretchesBeside(lines: readonly Piece[][], x: number): [from: number, to: number][] {
  const stretches: [number, number][] = []
  for (const [index, line] of lines.entries()) {
    if (line.some(({ left, right }) => left < x && right > x)) continue
    const [last, above, here] = [stretches.at(-1), lines[index - 1]?.[0], line[0]]
    const isEdge = index <= 2 || index >= lines.length - 2
    if (last?.[1] === index && above && here && here.y - above.y < (isEdge ? 2.2 : 5) * here.size) last[1]++
    else stretches.push([index, index + 1])
  }
  return stretches.filter(([from, to]) => to - from >= FEWEST_LINES)
}

/** Splits a page into the parts that are read one after the other. Only running text is split into columns. */
export function partsOf(cells: readonly Piece[]): (readonly Piece[])[] {
  const lines = linesOf(cells)
  const wordy = lines.flatMap((line) => cellsOf(line, true).concat(line)).filter(isWordy)
  const edges = Map.groupBy(wordy, ({ left, size }) => Math.floor(left - size / 4))
  let best: { x: number; from: number; to: number } | undefined
  for (const [x, starting] of [...edges].sort(([a], [b]) => a - b)) {
    if (starting.length < FEWEST_LINES) continue
    for (const [from, to] of stretchesBeside(lines, x))
      if (to - from > (best ? best.to - best.from : 0) && areColumns(lines.slice(from, to).flat(), x))
        best = { x, from, to }
  }
  if (!best) return cells.length > 0 ? [cells] : []
  const { x, from, to } = best
  const beside = lines.slice(from, to).flat()
  const columns = [beside.filter(({ left }) => left < x), beside.filter(({ left }) => left >= x)]
  if (isRightToLeft(beside.map(({ text }) => text).join(''))) columns.reverse()
  return [lines.slice(0, from).flat(), ...columns, lines.slice(to).flat()].flatMap(partsOf)
}
