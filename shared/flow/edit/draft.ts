import { present } from '../../errors.ts'
import type { Point } from '../../schema/schemas.ts'
import { isSame, type Json, type JsonObject } from '../../value.ts'
import { type Layout, positionOf, type Scene, sceneOf } from '../canvas/frames.ts'
import { type Box, type CanvasLink, type CanvasStep, type Model, minus, modelOf, plus } from '../canvas/model.ts'
import { unusedName } from '../file/name.ts'
import { dataAfter, type Edit } from './edits.ts'

type Values = Record<string, Json | undefined>

// Adding zero turns -0 into 0.
const whole = ({ x, y }: Point): Point => ({ x: Math.round(x) + 0, y: Math.round(y) + 0 })
const meaningOf = ({ label: _, ...entry }: JsonObject): string => JSON.stringify(Object.entries(entry).sort())

/** A change that is made in stages, each of which sees what those before it did. Its edits are undone as one. */
export class Draft {
  readonly edits: Edit[] = []
  /** What has changed that the canvas does not make plain, in sentences. */
  readonly remarks: string[] = []
  readonly layout: Layout
  data: JsonObject

  constructor(data: JsonObject, layout: Layout) {
    this.data = data
    this.layout = layout
  }

  get model(): Model {
    return modelOf(this.data)
  }

  get scene(): Scene {
    return sceneOf(this.model, this.layout)
  }

  step(key: string): CanvasStep {
    return present(this.model.byKey.get(key), 'The step')
  }

  box(key: string): Box {
    return present(this.scene.boxes.get(key), 'The step')
  }

  origin(group: string | undefined): Point {
    return present(this.scene.origins.get(group), 'The group')
  }

  apply(edits: readonly Edit[]): void {
    this.data = dataAfter(this.data, edits)
    for (const edit of edits) this.edits.push(edit)
  }

  set(key: string, values: Values): void {
    this.apply(changesTo('nodes', this.step(key), values))
  }

  /** Adds a step with its position at a point of the canvas, and gives its id. */
  add(stem: string, entry: JsonObject, parent: string | undefined, at: Point): string {
    const id = unusedName(stem, new Set(this.model.byKey.keys()), '_')
    const position = whole(minus(at, this.origin(parent)))
    this.apply([{ type: 'add', list: 'nodes', entry: { id, ...entry, ...(parent && { parent }), position } }])
    return id
  }

  /** Moves steps by a distance each. What is in a group goes with it. */
  move(distances: Iterable<[key: string, by: Point]>): void {
    const edits = [...distances].flatMap(([key, by]) => {
      const step = this.step(key)
      return changesTo('nodes', step, { position: whole(plus(positionOf(step, this.layout), by)) })
    })
    this.apply(edits)
  }

  /** Puts steps in another group, or in none, and leaves them where they are drawn. Their links are not looked at. */
  setParent(keys: Iterable<string>, parent: string | undefined): void {
    const edits = [...keys].flatMap((key) => {
      const step = this.step(key)
      const position = minus(plus(positionOf(step, this.layout), this.origin(step.parent)), this.origin(parent))
      return changesTo('nodes', step, { parent, position: whole(position) })
    })
    this.apply(edits)
  }

  /**
   * Puts other links, or none, in the place of some, and adds more. The first of each takes over its line, and so its
   * turn among its step's links. One that is there already is not made twice.
   */
  rewire(changes: ReadonlyMap<CanvasLink, JsonObject[]>, added: readonly JsonObject[] = []): void {
    const known = new Set(this.model.links.flatMap((link) => (changes.has(link) ? [] : meaningOf(link.entry))))
    const isNew = (entry: JsonObject): boolean => !known.has(meaningOf(entry)) && Boolean(known.add(meaningOf(entry)))
    const [edits, more, indexes]: [Edit[], JsonObject[], number[]] = [[], [], []]
    for (const [link, entries] of changes) {
      const [first, ...others] = entries.filter(isNew)
      const cleared = Object.fromEntries(Object.keys(link.entry).map((key) => [key, undefined]))
      if (first) edits.push(...changesTo('edges', link, { ...cleared, ...first }))
      else indexes.push(link.index)
      more.push(...others)
    }
    const additions = [...more, ...added.filter(isNew)].map((entry): Edit => ({ type: 'add', list: 'edges', entry }))
    this.apply([...edits, ...additions, { type: 'remove', list: 'edges', indexes }])
  }

  /** The titles of some steps, for a sentence. */
  titles(keys: Iterable<string>): string {
    return new Intl.ListFormat('en').format([...new Set(keys)].map((key) => `“${this.step(key).title}”`))
  }
}

function changesTo(list: string, { index, entry }: CanvasStep | CanvasLink, values: Values): Edit[] {
  return Object.entries(values).flatMap(([key, value]): Edit[] =>
    isSame(entry[key], value) ? [] : [{ type: 'set', path: [list, index, key], value }],
  )
}
