import { type Point, point, size } from '../../schema/schemas.ts'
import { readSettings } from '../../schema/setting.ts'
import type { StepDefinition } from '../../steps/definition.ts'
import { stepDefinitions } from '../../steps/registry.ts'
import { isObject, type Json, type JsonObject, toText } from '../../value.ts'
import { excerpt } from '../../wording.ts'
import { stepTypeOf } from '../file/workflow.ts'

// The file as the canvas sees it: every entry that can be drawn, whatever is wrong with it.

export interface Card {
  entry: JsonObject
  id: string
  title: string
  summary: string
  definition: StepDefinition | undefined
  position: Point | undefined
  width: number
  height: number
}

export interface CanvasStep extends Card {
  /** Its id, unless that is missing or repeated. */
  key: string
  index: number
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

const cards = new WeakMap<JsonObject, Card>()

function cardOf(entry: JsonObject): Card {
  const known = cards.get(entry)
  if (known) return known
  const type = stepTypeOf(entry)
  const definition = type && stepDefinitions[type]
  const ownKeys = Object.fromEntries(
    Object.entries(entry).filter(([key]) => definition && Object.hasOwn(definition.settings, key)),
  )
  const summary = definition
    ? definition.summary(readSettings(definition.settings, ownKeys, () => undefined))
    : `Unknown type ${textOf(entry.type)}`
  const id = textOf(entry.id)
  const card: Card = {
    entry,
    id,
    definition,
    title: textOf(entry.title) || id,
    summary: excerpt(summary ?? '', 80) || (definition?.label ?? ''),
    position: point.safeParse(entry.position).data,
    ...(definition?.gateway ? GATEWAY : CARD),
  }
  cards.set(entry, card)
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

const models = new WeakMap<JsonObject, Model>()

export function modelOf(data: JsonObject): Model {
  const known = models.get(data)
  if (known) return known
  const byKey = new Map<string, CanvasStep>()
  for (const [index, entry] of entriesOf(data.nodes)) {
    const card = cardOf(entry)
    const key = card.id === '' || byKey.has(card.id) ? `${card.id} #${index}` : card.id
    byKey.set(key, { ...card, key, index })
  }
  const keyOf = linkKeys()
  const links = entriesOf(data.edges).flatMap(([index, entry]): CanvasLink[] => {
    const [from, to] = [textOf(entry.from), textOf(entry.to)]
    return byKey.has(from) && byKey.has(to) ? [{ index, entry, from, to, ...keyOf(from, to) }] : []
  })
  const model = { steps: [...byKey.values()], links, notes: entriesOf(data.notes).map(noteOf), byKey }
  models.set(data, model)
  return model
}

export type Box = Point & { width: number; height: number }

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
