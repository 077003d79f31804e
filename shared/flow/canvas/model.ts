import type { TitleOf } from '../../expr/labels.ts'
import { type Point, point, size } from '../../schema/schemas.ts'
import { readSettings } from '../../schema/setting.ts'
import type { StepDefinition } from '../../steps/definition.ts'
import { stepDefinitions } from '../../steps/registry.ts'
import { isObject, type Json, type JsonObject, toText } from '../../value.ts'
import { excerpt } from '../../wording.ts'
import { STEP_KEYS } from '../file/keys.ts'
import { stepTypeOf } from '../file/workflow.ts'
import { summaryOf } from './summary.ts'

// The file as the canvas sees it: every entry that can be drawn, whatever is wrong with it.

export interface Card {
  entry: JsonObject
  id: string
  title: string
  summary: string
  definition: StepDefinition | undefined
  /** Counted from the position of its group, if it is in one. */
  position: Point | undefined
  width: number
  height: number
  isGroup: boolean
  isFolded: boolean
}

export interface CanvasStep extends Card {
  /** Its id, unless that is missing or repeated. */
  key: string
  index: number
  /** The key of its group. A `parent` that names none, or goes round in a circle, does not count. */
  parent: string | undefined
}

export interface CanvasLink {
  key: string
  index: number
  entry: JsonObject
  from: string
  to: string
  /** How many earlier links join the same two steps. */
  twin: number
}

export interface CanvasNote {
  /** No id has a space, so this is no step's key. */
  key: string
  index: number
  entry: JsonObject
  text: string
  position: Point
  width: number
  height: number
}

export interface Model {
  steps: CanvasStep[]
  links: CanvasLink[]
  notes: CanvasNote[]
  byKey: Map<string, CanvasStep>
  /** The steps directly in each group, and under undefined those in none. */
  members: Map<string | undefined, CanvasStep[]>
}

export const CARD = { width: 224, height: 72 }
export const GATEWAY = { width: 168, height: 48 }
export const NOTE = { width: 224, height: 120 }
export const LEAST_NOTE = { width: 120, height: 48 }
export const COLUMN = 280
export const GRID = 4

export function textOf(value: Json | undefined): string {
  return value === undefined || value === null ? '' : toText(value)
}

/** With the titles of the steps that its summary names. */
const cards = new WeakMap<JsonObject, { card: Card; named: [id: string, title: string | undefined][] }>()

function cardOf(entry: JsonObject, titleOf: TitleOf): Card {
  const known = cards.get(entry)
  if (known?.named.every(([id, title]) => titleOf(id) === title)) return known.card
  const named: [string, string | undefined][] = []
  function noteTitle(id: string): string | undefined {
    named.push([id, titleOf(id)])
    return titleOf(id)
  }
  const type = stepTypeOf(entry)
  const definition = type && stepDefinitions[type]
  const ownKeys = Object.fromEntries(
    Object.entries(entry).filter(([key]) => definition && Object.hasOwn(definition.settings, key)),
  )
  const summary = definition
    ? summaryOf(definition, readSettings(definition.settings, ownKeys, () => undefined) as JsonObject, noteTitle)
    : `Unknown type ${textOf(entry.type)}`
  const id = textOf(entry.id)
  const isGroup = definition?.hasMembers === true
  const card: Card = {
    entry,
    id,
    definition,
    title: textOf(entry.title) || id,
    summary: excerpt(summary ?? '', 80) || (definition?.label ?? ''),
    position: point.safeParse(entry.position).data,
    ...(definition?.gateway ? GATEWAY : CARD),
    isGroup,
    isFolded: isGroup && STEP_KEYS.folded.schema.safeParse(entry.folded).data === true,
  }
  cards.set(entry, { card, named })
  return card
}

/** The maps in a list, each with its index. */
export function entriesOf(list: Json | undefined): [number, JsonObject][] {
  return Array.isArray(list)
    ? [...list.entries()].filter((pair): pair is [number, JsonObject] => isObject(pair[1]))
    : []
}

/** Makes a function that keys links by their ends, so that a link of a past run is found on today's canvas. */
export function linkKeys(): (from: string, to: string) => { key: string; twin: number } {
  const counts = new Map<string, number>()
  return (from, to) => {
    const ends = `${from}→${to}`
    const twin = counts.get(ends) ?? 0
    counts.set(ends, twin + 1)
    return { key: twin > 0 ? `${ends} ${twin + 1}` : ends, twin }
  }
}

export const noteKey = (index: number): string => `note ${index}`

function noteOf([index, entry]: [number, JsonObject]): CanvasNote {
  const { width, height } = size.safeParse(entry.size).data ?? NOTE
  return {
    key: noteKey(index),
    index,
    entry,
    text: textOf(entry.text),
    position: point.safeParse(entry.position).data ?? { x: index * COLUMN, y: -height - CARD.height },
    width: Math.max(width, LEAST_NOTE.width),
    height: Math.max(height, LEAST_NOTE.height),
  }
}

function nest(byKey: ReadonlyMap<string, CanvasStep>): void {
  for (const step of byKey.values()) {
    const group = byKey.get(textOf(step.entry.parent))
    if (group?.isGroup && !withGroupsAround({ byKey }, group.key).includes(step.key)) step.parent = group.key
  }
}

/** A step's key, and then those of the groups that it lies in, the nearest first. */
export function withGroupsAround(
  { byKey }: { byKey: ReadonlyMap<string, CanvasStep> },
  key: string | undefined,
): string[] {
  const keys: string[] = []
  for (let next = key; next !== undefined; next = byKey.get(next)?.parent) keys.push(next)
  return keys
}

export function membersOf({ members }: Model, group: string | undefined): CanvasStep[] {
  return members.get(group) ?? []
}

/** The keys, and those of all that lies in the groups among them, however deep. */
export function withMembers(model: Model, keys: Iterable<string>): Set<string> {
  const all = new Set(keys)
  for (const key of all) for (const member of membersOf(model, key)) all.add(member.key)
  return all
}

/** The steps of these keys, less those that lie in another of them. */
export function outermost(model: Model, keys: Iterable<string>): CanvasStep[] {
  const all = new Set(keys)
  return [...all].flatMap((key) => {
    const step = model.byKey.get(key)
    return step && !withGroupsAround(model, step.parent).some((group) => all.has(group)) ? step : []
  })
}

/** The step itself, or else the folded group that stands for it on the canvas. */
export function shownAs(model: Model, key: string): string {
  return withGroupsAround(model, key).findLast((group) => model.byKey.get(group)?.isFolded) ?? key
}

const models = new WeakMap<JsonObject, Model>()

export function modelOf(data: JsonObject): Model {
  const known = models.get(data)
  if (known) return known
  const byKey = new Map<string, CanvasStep>()
  const entries = entriesOf(data.nodes)
  let titles: Map<string, string> | undefined
  function titleOf(id: string): string | undefined {
    titles ??= new Map(entries.map(([, entry]) => [textOf(entry.id), textOf(entry.title)]))
    return titles.get(id)
  }
  for (const [index, entry] of entries) {
    const card = cardOf(entry, titleOf)
    const key = card.id === '' || byKey.has(card.id) ? `${card.id} #${index}` : card.id
    byKey.set(key, { ...card, key, index, parent: undefined })
  }
  nest(byKey)
  const keyOf = linkKeys()
  const links = entriesOf(data.edges).flatMap(([index, entry]): CanvasLink[] => {
    const [from, to] = [textOf(entry.from), textOf(entry.to)]
    return byKey.has(from) && byKey.has(to) ? [{ index, entry, from, to, ...keyOf(from, to) }] : []
  })
  const steps = [...byKey.values()]
  const members = Map.groupBy(steps, ({ parent }) => parent)
  const model = { steps, links, notes: entriesOf(data.notes).map(noteOf), byKey, members }
  models.set(data, model)
  return model
}

export type Box = Point & {
  width: number
  height: number
  /** How far down its links meet it, where that is not half way. */
  port?: number
}

export const rightOf = ({ x, width }: Box): number => x + width
export const bottomOf = ({ y, height }: Box): number => y + height
/** The height of its links. */
export const middleOf = ({ y, height, port = height / 2 }: Box): number => y + port
export const centreOf = (box: Box): Point => ({ x: box.x + box.width / 2, y: middleOf(box) })

export const plus = (a: Point, b: Point): Point => ({ x: a.x + b.x, y: a.y + b.y })
export const minus = (a: Point, b: Point): Point => ({ x: a.x - b.x, y: a.y - b.y })
export const shifted = (box: Box, by: Point): Box => ({ ...box, ...plus(box, by) })

export function overlaps(a: Box, b: Box, gap: Point = { x: 0, y: 0 }): boolean {
  return a.x < rightOf(b) + gap.x && b.x < rightOf(a) + gap.x && a.y < bottomOf(b) + gap.y && b.y < bottomOf(a) + gap.y
}

export function boundsOf(boxes: readonly Box[]): Box {
  const least = (of: (box: Box) => number): number => boxes.reduce((found, box) => Math.min(found, of(box)), Infinity)
  const [x, y] = [least((box) => box.x), least((box) => box.y)]
  return { x, y, width: -least((box) => x - box.x - box.width), height: -least((box) => y - box.y - box.height) }
}

const GAP = 16

/** The first place at or below a box where it covers none of the others. */
export function clearOf(box: Box, others: readonly Box[]): Point {
  let { y } = box
  const inColumn = others.filter(({ x, width }) => x < box.x + box.width + GAP && box.x < x + width + GAP)
  for (const other of inColumn.sort((a, b) => a.y - b.y)) {
    if (other.y < y + box.height + GAP && y < other.y + other.height + GAP) y = other.y + other.height + 2 * GAP
  }
  return { x: box.x, y }
}

export function snapped({ x, y }: Point): Point {
  // Adding zero turns -0 into 0.
  return { x: Math.round(x / GRID) * GRID + 0, y: Math.round(y / GRID) * GRID + 0 }
}
