import {
  type Box,
  CARD,
  type CanvasLink,
  type CanvasStep,
  COLUMN,
  clearOf,
  GATEWAY,
  type Model,
  snapped,
} from '../flow/canvas/model.ts'
import type { Edit } from '../flow/edit/edits.ts'
import { onwardFrom } from '../flow/edit/insertion.ts'
import { unusedName } from '../flow/file/name.ts'
import { isSame, type Json, type JsonObject } from '../value.ts'
import { type Condition, linkCondition } from './conditions.ts'
import { type Action, isAbort, linksFrom, type Route, type Routes } from './routes.ts'

const USUAL_ROUNDS = 3
/** Room for the routes' pills, between the gateway and what follows it. */
const PILL_ROOM = 120

/** Where a step is drawn, whether or not the file says. */
export type BoxOf = (step: CanvasStep) => Box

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
  readonly #boxes: Map<string, Box>

  constructor(model: Model, boxOf: BoxOf) {
    this.#model = model
    this.#boxes = new Map(model.steps.map((step) => [step.key, boxOf(step)]))
  }

  #link(entry: JsonObject): void {
    this.edits.push({ type: 'add', list: 'edges', entry })
  }

  #addAfter(before: string, stem: string, entry: JsonObject, size = CARD, distance = COLUMN + PILL_ROOM): string {
    const id = unusedName(stem, new Set(this.#boxes.keys()), '_')
    const { x = 0, y = 0, height = 0 } = this.#boxes.get(before) ?? {}
    const wanted = { x: x + distance, y: y + (height - size.height) / 2, ...size }
    const position = snapped(clearOf(wanted, [...this.#boxes.values()]))
    this.#boxes.set(id, { ...position, ...size })
    this.edits.push({ type: 'add', list: 'nodes', entry: { id, ...entry, position } })
    return id
  }

  /** Where nothing follows yet, Continue needs a step that gives the incoming text as the run's output. */
  #addEnd(gateway: string): string {
    return this.#addAfter(gateway, 'next', { type: 'set', title: 'Result', value: '{{ incoming.text }}' })
  }

  #pushRight(step: CanvasStep, distance: number): void {
    const onward = onwardFrom(this.#model, step.key)
    const edge = this.#boxes.get(step.key)?.x ?? 0
    for (const { key, index } of this.#model.steps) {
      const box = this.#boxes.get(key)
      if (!box || !onward.has(key) || box.x <= edge) continue
      this.#boxes.set(key, { ...box, x: box.x + distance })
      this.edits.push({
        type: 'set',
        path: ['nodes', index, 'position'],
        value: snapped({ x: box.x + distance, y: box.y }),
      })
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
    const row = { from: gateway.key, to, ...linkCondition({ kind: 'contains', value: '' }) }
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

  setCondition({ link }: Route, condition: Condition): void {
    this.edits.push(...changeLink(link, { when: undefined, if: undefined, ...linkCondition(condition) }))
  }

  /** A link to a step that lies behind is a loop. */
  setTarget({ link }: Route, to: string): void {
    const loop = onwardFrom(this.#model, to).has(link.from) ? (link.entry.loop ?? USUAL_ROUNDS) : undefined
    this.edits.push(...changeLink(link, { to, loop }))
    if (to !== link.to) this.#leave(link)
  }

  setAction(routes: Routes, row: Route, action: Action): void {
    const { gateway, rows, otherwise } = routes
    const { steps, links } = this.#model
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
