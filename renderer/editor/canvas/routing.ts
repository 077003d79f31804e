import { templateInWords } from '#shared/expr/labels.ts'
import { type Box, bottomOf, type CanvasLink, COLUMN, middleOf, rightOf, textOf } from '#shared/flow/canvas/model.ts'
import { expressionInWords } from '#shared/flow/canvas/summary.ts'
import type { JsonObject } from '#shared/value.ts'

// Where links and their pills go, so that no card hides them.

export type LinkPath = {
  /**
   * `round` passes the cards along the height `lane`. So does `under`, but from bottom edge to bottom edge, for a
   * second link between neighbours.
   */
  way: 'direct' | 'round' | 'under'
  lane: number
  /** How far the pill stands above or below the link's middle, and how wide it may be. */
  lift: number
  room: number
}

export const TWIN_GAP = 36
const CLEARANCE = 28
/** A link this near a card looks like part of its border. */
const GRAZE = 8
const PILL = { width: 168, height: 22 }
export const DIRECT: LinkPath = { way: 'direct', lane: 0, lift: 0, room: PILL.width }

export function pillText({ label, when, if: question, default: otherwise, error, loop }: JsonObject): string {
  const condition =
    textOf(label) ||
    (when ? expressionInWords(textOf(when)) : '') ||
    templateInWords(textOf(question)) ||
    (otherwise ? 'Otherwise' : error ? 'On error' : '')
  return loop ? [`${textOf(loop)}×`, condition].filter(Boolean).join(' · ') : condition
}

const dropOf = (a: Box, b: Box): number => Math.abs(middleOf(a) - middleOf(b))

/** Boxes by the column that they start in, so that a short link looks only at its neighbours. */
class Obstacles {
  readonly #columns = new Map<number, Box[]>()

  add(box: Box): void {
    // A frame is wider than a column.
    for (let x = box.x; x < rightOf(box); x += COLUMN) {
      const column = Math.floor(x / COLUMN)
      if (!this.#columns.get(column)?.push(box)) this.#columns.set(column, [box])
    }
  }

  between(left: number, right: number): Box[] {
    const [first, last] = [Math.floor(left / COLUMN) - 1, Math.floor(right / COLUMN)]
    const columns =
      last - first < this.#columns.size
        ? Array.from({ length: last - first + 1 }, (_, offset) => this.#columns.get(first + offset) ?? [])
        : [...this.#columns.values()]
    return columns.flatMap((boxes) => boxes.filter((box) => rightOf(box) > left && box.x < right))
  }

  cover(box: Box): boolean {
    return this.between(box.x, rightOf(box)).some((other) => other.y < bottomOf(box) && box.y < bottomOf(other))
  }
}

/** The first height from `start` down with room for a link. */
function floorUnder(start: number, boxes: readonly Box[]): number {
  let floor = start
  for (const box of boxes.toSorted((a, b) => a.y - b.y))
    if (box.y < floor + 1.5 * CLEARANCE) floor = Math.max(floor, bottomOf(box))
  return floor
}

function isInTheWay(box: Box, source: Box, target: Box): boolean {
  // Close to the curve that is drawn.
  const heightAt = (x: number): number => {
    const part = Math.min(1, Math.max(0, (x - rightOf(source)) / (target.x - rightOf(source))))
    return middleOf(source) + (middleOf(target) - middleOf(source)) * part * part * (3 - 2 * part)
  }
  const heights = [heightAt(box.x), heightAt(rightOf(box))]
  return Math.min(...heights) < bottomOf(box) + GRAZE && Math.max(...heights) > box.y - GRAZE
}

/** A link to an earlier place in another row runs through the widest gap between the two, or else under both. */
function wayBack(source: Box, target: Box, others: readonly Box[]): LinkPath {
  const end = Math.max(source.y, target.y)
  let top = Math.min(bottomOf(source), bottomOf(target))
  let [room, lane] = [2 * GRAZE, end > top ? (top + end) / 2 : Math.max(bottomOf(source), bottomOf(target)) + CLEARANCE]
  for (const box of [...others, source, target].sort((a, b) => a.y - b.y)) {
    if (box.y > end) break
    if (box.y - top > room) [room, lane] = [box.y - top, (top + box.y) / 2]
    top = Math.max(top, bottomOf(box))
  }
  return { ...DIRECT, way: 'round', lane }
}

export function linkPathsOf(boxes: ReadonlyMap<string, Box>, links: readonly CanvasLink[]): Map<string, LinkPath> {
  const [cards, pills] = [new Obstacles(), new Obstacles()]
  for (const box of boxes.values()) cards.add(box)
  const lanes = new Map<string, number>()

  /** Links that end alike share a lane, and others take turns. */
  function detour(way: LinkPath['way'], floor: number, { to, twin, entry }: CanvasLink): LinkPath {
    const name = `${way} ${to} ${twin} ${pillText(entry)}`
    const turn = lanes.get(name) ?? (way === 'under' ? twin - 1 : lanes.size % 3)
    if (way === 'round') lanes.set(name, turn)
    return { ...DIRECT, way, lane: floor + CLEARANCE * (1 + turn) }
  }

  function placePill({ entry, twin }: CanvasLink, source: Box, target: Box): LinkPath {
    const text = pillText(entry)
    if (!text) return DIRECT
    const width = Math.min(PILL.width, 18 + 7 * text.length + (entry.if ? 16 : 0))
    const x = (rightOf(source) + target.x - width) / 2
    const y = (middleOf(source) + middleOf(target)) / 2 + twin * TWIN_GAP
    const boxAt = (lift: number): Box => ({ x, y: y + lift - PILL.height / 2, width, height: PILL.height })
    // Above, it also clears the badges.
    const lifts = [0, Math.min(source.y, target.y) - 24 - y, Math.max(bottomOf(source), bottomOf(target)) + 16 - y]
    const lift = lifts.find((tried) => !cards.cover(boxAt(tried)) && !pills.cover(boxAt(tried)))
    if (lift === undefined)
      return { ...DIRECT, room: Math.min(PILL.width, Math.max(48, target.x - rightOf(source) - 8)) }
    pills.add(boxAt(lift))
    return { ...DIRECT, lift }
  }

  function courseOf(link: CanvasLink, source: Box, target: Box): LinkPath {
    const bottom = Math.max(bottomOf(source), bottomOf(target))
    if (target.x < rightOf(source))
      return link.entry.loop
        ? detour('round', floorUnder(bottom, cards.between(target.x, rightOf(source))), link)
        : wayBack(source, target, cards.between(target.x, rightOf(source)))
    const between = cards.between(rightOf(source), target.x)
    const blocking = between.find((box) => isInTheWay(box, source, target))
    if (blocking) return detour('round', floorUnder(bottomOf(blocking), between), link)
    const isCramped =
      link.twin > 0 &&
      source.port === undefined &&
      target.port === undefined &&
      target.x - rightOf(source) < COLUMN / 2 &&
      dropOf(source, target) < TWIN_GAP
    return isCramped ? detour('under', bottom, link) : placePill(link, source, target)
  }

  const ends = links.flatMap((link) => {
    const [source, target] = [boxes.get(link.from), boxes.get(link.to)]
    return source && target ? [{ link, source, target }] : []
  })
  // Steep links first: their pills fit where they are, and those of level links must go elsewhere.
  ends.sort((a, b) => dropOf(b.source, b.target) - dropOf(a.source, a.target))
  return new Map(ends.map(({ link, source, target }) => [link.key, courseOf(link, source, target)]))
}
