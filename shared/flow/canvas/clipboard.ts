import { present, Refusal } from '../../errors.ts'
import type { Point } from '../../schema/schemas.ts'
import { isObject, type JsonObject } from '../../value.ts'
import { withValue } from '../edit/data.ts'
import type { Edit } from '../edit/edits.ts'
import { changeNotes } from '../edit/notes.ts'
import { renameSteps } from '../edit/rename.ts'
import { styleOf, writeBlockPair } from '../edit/write.ts'
import { unusedName } from '../file/name.ts'
import { parseWorkflowFile } from '../file/parse.ts'
import { type Layout, positionOf, sceneOf } from './frames.ts'
import {
  type Box,
  boundsOf,
  type CanvasStep,
  type Model,
  membersOf,
  minus,
  modelOf,
  plus,
  snapped,
  textOf,
} from './model.ts'

// Steps on the clipboard. A clip is a small workflow file, so it can be read, sent, and pasted into any other.

const NO_STEPS = 'The clipboard holds no steps.'

/** The chosen steps and notes at these positions, with the links between them. A step leaves a group that is not chosen. */
export function clipOf(model: Model, places: ReadonlyMap<string, Point>): JsonObject {
  const placed = ({ key, entry }: { key: string; entry: JsonObject }): JsonObject => {
    const { x, y } = present(places.get(key))
    const { parent, ...alone } = entry
    return { ...(places.has(textOf(parent)) ? entry : alone), position: { x, y } }
  }
  const lists = {
    nodes: model.steps.filter(({ key }) => places.has(key)).map(placed),
    edges: model.links.filter(({ from, to }) => places.has(from) && places.has(to)).map(({ entry }) => entry),
    notes: model.notes.filter(({ key }) => places.has(key)).map(placed),
  }
  return Object.fromEntries(Object.entries(lists).filter(([, entries]) => entries.length > 0))
}

export function clipText(clip: JsonObject): string {
  return Object.entries(clip)
    .map(([key, entries]) => `${writeBlockPair(key, entries, [], styleOf(''))}\n`)
    .join('')
}

/** Takes a whole file, a list of steps or one step, as an editor or a chat gives them. */
export function readClip(pasted: string): JsonObject {
  const text = pasted.replace(/^\uFEFF/, '').replace(/^\s*```[^\n]*\n([\s\S]*?)```\s*$/, '$1')
  const { data, faults } = parseWorkflowFile(text)
  const [fault] = faults
  if (fault && /\b(nodes|type)"?:/.test(text))
    throw new Refusal(`The steps on the clipboard cannot be read. Line ${fault.line}: ${fault.message}`)
  // Which values are text, such as `id: 007`, is known only under `nodes`.
  const under = (head: string): unknown => parseWorkflowFile(head + `\n${text}`.replaceAll('\n', '\n  ')).data
  const file = Array.isArray(data) ? under('nodes:') : isObject(data) && data.type ? under('nodes:\n-') : data
  if (!isObject(file)) throw new Refusal(NO_STEPS)
  const { steps, notes } = modelOf(file)
  if (steps.length + notes.length === 0 || steps.some(({ entry }) => !entry.type)) throw new Refusal(NO_STEPS)
  return file
}

/** Ids that are taken get a number, in the clip's links and expressions too. */
function withFreeIds(clip: JsonObject, taken: ReadonlySet<string>): JsonObject {
  const { steps } = modelOf(clip)
  const used = new Set([...taken, ...steps.map(({ id }) => id)])
  const ids = new Map<number, string>()
  for (const { id, key, index, definition } of steps) {
    if (id === key && !taken.has(id)) continue
    const stem = id.replace(/_\d+$/, '').slice(0, 90)
    // A copy of `question_1` is not plain `question`.
    if (stem) used.add(stem)
    const free = unusedName(stem || (definition?.idPrefix ?? 'step'), used, '_')
    used.add(free)
    ids.set(index, free)
  }
  let renamed = clip
  for (const edit of renameSteps(clip, ids))
    if (edit.type === 'set') renamed = withValue(renamed, edit.path, edit.value) as JsonObject
  return renamed
}

export interface Placing {
  /** Places for the steps that have none. */
  layOut?(model: Model): Layout
  /** Where the box around the clip goes. */
  corner(bounds: Box): Point
  /** The group that its steps go into, and where that counts their positions from. */
  group?: { key: string; origin: Point }
}

/** The edits that add a clip to the end of a file's lists. */
export function pasteEdits(file: JsonObject, clip: JsonObject, { layOut, corner, group }: Placing): Edit[] {
  const model = modelOf(withFreeIds(clip, new Set(modelOf(file).byKey.keys())))
  const layout = (model.steps.some(({ position }) => !position) && layOut?.(model)) || {}
  const { boxes } = sceneOf(model, layout)
  const bounds = boundsOf([
    ...membersOf(model, undefined).map(({ key }) => present(boxes.get(key))),
    ...model.notes.map(({ position, width, height }) => ({ ...position, width, height })),
  ])
  const by = snapped(minus(corner(bounds), bounds))
  const placed = (step: CanvasStep): JsonObject => {
    const position = positionOf(step, layout)
    if (step.parent !== undefined) return { ...step.entry, position }
    const { parent: _, position: __, ...rest } = step.entry
    const moved = plus(position, by)
    return group ? { ...rest, parent: group.key, position: minus(moved, group.origin) } : { ...rest, position: moved }
  }
  const notes = model.notes.map(({ entry, position }) => ({ ...entry, position: plus(position, by) }))
  return [
    ...model.steps.map((step): Edit => ({ type: 'add', list: 'nodes', entry: placed(step) })),
    ...model.links.map(({ entry }): Edit => ({ type: 'add', list: 'edges', entry })),
    ...(notes.length > 0 ? [changeNotes(file, (all) => [...all, ...notes])] : []),
  ]
}
