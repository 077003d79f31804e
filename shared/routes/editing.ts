import { present } from '../errors.ts'
import { type Layout, positionOf, type Scene, sceneOf } from '../flow/canvas/frames.ts'
import {
  type Box,
  CARD,
  type CanvasLink,
  type CanvasStep,
  COLUMN,
  clearOf,
  GATEWAY,
  type Model,
  membersOf,
  middleOf,
  minus,
  plus,
  shifted,
  snapped,
} from '../flow/canvas/model.ts'
import type { Edit } from '../flow/edit/edits.ts'
import { onwardFrom } from '../flow/edit/insertion.ts'
import { unusedName } from '../flow/file/name.ts'
import { isSame, type Json, type JsonObject } from '../value.ts'
import { linkKeysOf, NEVER, type RouteTest } from './conditions.ts'
import { type Action, isAbort, linksFrom, type Route, type Routes } from './routes.ts'

const USUAL_ROUNDS = 3
/** Room for the routes' pills, between the gateway and what follows it. */
const PILL_ROOM = 120

function changeLink({ index, entry }: CanvasLink, changes: Record<string, Json | undefined>): Edit[] {
  return Object.entries(changes).flatMap(([key, value]) =>
    isSame(entry[key], value) ? [] : { type: 'set', path: ['edges', index, key], value },
  )
}

function replaceLink(link: CanvasLink, entry: JsonObject): Edit[] {
  return changeLink(link, { ...Object.fromEntries(Object.keys(link.entry).map((key) => [key, undefined])), ...entry })
}

/** Gathers the edits of one change to the routes. Make a new one for each change. */
export class RouteEdits {
  readonly edits: Edit[] = []
  readonly #model: Model
  readonly #layout: Layout
  readonly #scene: Scene
  /** Those of the file, as they are moved, and those that are added. */
  readonly #placed: Map<string, { box: Box; parent: string | undefined }>

  /** `layout` has the positions that the file leaves out. */
  constructor(model: Model, layout: Layout = {}) {
    this.#model = model
    this.#layout = layout
    this.#scene = sceneOf(model, layout)
    this.#placed = new Map(
      model.steps.map(({ key, parent }) => [key, { box: present(this.#scene.boxes.get(key)), parent }]),
    )
  }

  #link(entry: JsonObject): void {
    this.edits.push({ type: 'add', list: 'edges', entry })
  }

  #addAfter(before: string, stem: string, entry: JsonObject, size = CARD, distance = COLUMN + PILL_ROOM): string {
    const id = unusedName(stem, new Set(this.#placed.keys()), '_')
    const { box, parent } = present(this.#placed.get(before))
    const wanted = {
      x: box.x + Math.max(0, box.width - CARD.width) + distance,
      y: middleOf(box) - size.height / 2,
      ...size,
    }
    const siblings = [...this.#placed.values()].flatMap((other) => (other.parent === parent ? other.box : []))
    const corner = snapped(clearOf(wanted, siblings))
    this.#placed.set(id, { box: { ...corner, ...size }, parent })
    const position = minus(corner, present(this.#scene.origins.get(parent)))
    this.edits.push({ type: 'add', list: 'nodes', entry: { id, ...entry, ...(parent && { parent }), position } })
    return id
  }

  /** Where nothing follows yet, Continue needs a step that gives the incoming text as the run's output. */
  #addEnd(gateway: string): string {
    return this.#addAfter(gateway, 'next', { type: 'set', title: 'Result', value: '{{ incoming.text }}' })
  }

  #pushRight(step: CanvasStep, distance: number): void {
    const onward = onwardFrom(this.#model, step.key)
    const edge = this.#placed.get(step.key)?.box.x ?? 0
    const by = { x: distance, y: 0 }
    for (const other of membersOf(this.#model, step.parent)) {
      const placed = present(this.#placed.get(other.key))
      if (!onward.has(other.key) || placed.box.x <= edge) continue
      placed.box = shifted(placed.box, by)
      const value = snapped(plus(positionOf(other, this.#layout), by))
      this.edits.push({ type: 'set', path: ['nodes', other.index, 'position'], value })
    }
  }

  /** Puts a gateway between a step and what follows it, and gives the gateway's id. */
  addGateway(step: CanvasStep): string {
    const links = linksFrom(this.#model, step)
    const [first] = links
    const isOnePlain = links.length === 1 && ['when', 'if', 'loop'].every((key) => !first?.entry[key])
    this.#pushRight(step, (isOnePlain ? 1 : 2) * COLUMN + PILL_ROOM)
    const gateway = this.#addAfter(step.key, 'routes', { type: 'exclusive', title: 'Routes' }, GATEWAY, COLUMN)
    if (first && isOnePlain) this.edits.push(...changeLink(first, { from: gateway, default: true }))
    else {
      // Continue is one link, so several go on from a gateway that takes them as the step did.
      const next = first
        ? this.#addAfter(gateway, 'next', { type: 'inclusive', title: 'Continue' }, GATEWAY)
        : this.#addEnd(gateway)
      this.edits.push(...links.flatMap((link) => changeLink(link, { from: next })))
      this.#link({ from: gateway, to: next, default: true })
    }
    this.#link({ from: step.key, to: gateway })
    return gateway
  }

  #next({ gateway, otherwise }: Routes): string {
    if (otherwise) return otherwise.to
    const next = this.#addEnd(gateway.key)
    this.#link({ from: gateway.key, to: next, default: true })
    return next
  }

  /** The new row goes last, but before the link for when none matches. */
  addRow({ gateway, rows, otherwise }: Routes): void {
    const to = otherwise?.to ?? this.#addEnd(gateway.key)
    const row = { from: gateway.key, to, when: NEVER }
    const isLast = otherwise && otherwise.index > (rows.at(-1)?.link.index ?? -1)
    if (isLast) this.edits.push(...replaceLink(otherwise, row))
    else this.#link(row)
    if (isLast || !otherwise) this.#link({ ...otherwise?.entry, from: gateway.key, to, default: true })
  }

  /** A stop that no link leads to would be a first step, and fail every run. */
  #leave(link: CanvasLink): void {
    const step = this.#model.byKey.get(link.to)
    const isLinked = this.#model.links.some(
      (other) => other !== link && (other.to === link.to || other.from === link.to),
    )
    if (step && isAbort(step) && !isLinked) this.edits.push({ type: 'remove', list: 'nodes', indexes: [step.index] })
  }

  removeRow({ link }: Route): void {
    this.edits.push({ type: 'remove', list: 'edges', indexes: [link.index] })
    this.#leave(link)
  }

  swapRows({ link: a }: Route, { link: b }: Route): void {
    this.edits.push(...replaceLink(a, b.entry), ...replaceLink(b, a.entry))
  }

  setTest({ link }: Route, test: RouteTest): void {
    this.edits.push(...changeLink(link, { when: undefined, if: undefined, ...linkKeysOf(test) }))
  }

  /** A link to a step that lies behind is a loop. */
  setTarget({ link }: Route, to: string): void {
    const loop = onwardFrom(this.#model, to).has(link.from) ? (link.entry.loop ?? USUAL_ROUNDS) : undefined
    this.edits.push(...changeLink(link, { to, loop }))
    if (to !== link.to) this.#leave(link)
  }

  setAction(routes: Routes, row: Route, action: Action): void {
    const { gateway, rows, otherwise } = routes
    const { links } = this.#model
    const steps = membersOf(this.#model, gateway.parent)
    const targets: Record<Action, () => string | undefined> = {
      continue: () => this.#next(routes),
      abort: () =>
        rows.find((other) => other.action === 'abort')?.link.to ??
        this.#addAfter(gateway.key, 'abort', { type: 'stop', title: 'Abort', status: 'failed' }),
      go: () =>
        links.find(({ to, entry }) => to === gateway.key && !entry.loop)?.from ??
        steps.find((step) => step !== gateway && step.key !== otherwise?.to && !isAbort(step))?.key,
    }
    const to = targets[action]()
    if (to !== undefined) this.setTarget(row, to)
  }

  /** The rows that continue go with it. */
  setNext({ gateway, rows, otherwise }: Routes, to: string): void {
    if (!otherwise) this.#link({ from: gateway.key, to, default: true })
    const links = [
      ...rows.flatMap(({ action, link }) => (action === 'continue' ? link : [])),
      ...(otherwise ? [otherwise] : []),
    ]
    this.edits.push(...links.flatMap((link) => changeLink(link, { to })))
  }
}
