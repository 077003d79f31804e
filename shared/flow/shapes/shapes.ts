import { shapeOfFields } from '../../schema/fields.ts'
import {
  type Absent,
  anyOf,
  asData,
  inferred,
  itemOf,
  listOf,
  NULL,
  NUMBER,
  optionsOf,
  orNull,
  recordOf,
  type Shape,
  STRING,
  shapeAt,
  UNKNOWN,
} from '../../schema/shape.ts'
import type { ShapeContext } from '../../steps/definition.ts'
import { stepDefinitions } from '../../steps/registry.ts'
import { isGroup } from '../../steps/traits.ts'
import { ANY_TRIGGER, TRIGGER_SAMPLE } from '../../triggers/shape.ts'
import { type KeyPath, own } from '../../value.ts'
import type { WorkspaceInfo } from '../check/workspace-info.ts'
import { taskBehind } from '../edit/carrying.ts'
import { type Graph, type GraphLink, type GraphStep, leadsNowhere, withGroups } from '../graph/graph.ts'
import { type ShapeOfPath, shapeOfFilled, shapeOfSource } from './computed.ts'

/** Where an expression stands, which decides what it may read. */
export interface Place {
  graph: Graph
  /** With the `samples` of this workflow, where there are any. */
  info: WorkspaceInfo
  /** Left out for `result`, which may read any step. */
  node?: GraphStep
  inLink?: boolean
  /** In a setting that is worked out for each item of the step's `for_each`. */
  inItem?: boolean
  /** In a setting that is `perItem`. */
  inOwnList?: boolean
}

const RUN = recordOf({ id: STRING, started: STRING, date: STRING, last_success: orNull(STRING) })
const FAILURE = recordOf({ error: STRING })
/** A step that lies further back is unknown, so that a long chain cannot overflow the stack. */
const MOST_STEPS_BACK = 100

/**
 * The shape that reaches a place under a name such as `incoming` or `item`, or at a path such as `steps.rows.data[0]`.
 * What a step declares comes first, then what follows from the steps before it, and then a sample. All but the first
 * are marked `isInferred`.
 *
 * @example
 * const place = { graph, info, node, inItem: true }
 * for (const name of namesAt(place)) console.log(name, shapeReaching(place, [name]))
 */
export function shapeReaching(place: Place, path: KeyPath): Shape | Absent {
  const [name, id] = path
  if (!namesAt(place).includes(`${name}`)) return { kind: 'absent', depth: 0, hint: '' }
  // What no kind of trigger has is a mistake, whatever a sample says.
  const isMistake = name === 'trigger' && shapeAt(ANY_TRIGGER, path.slice(1)).kind === 'absent'
  const isStep = name === 'steps' && id !== undefined
  const root = isStep ? valueOfStep(place, place.graph.byId.get(`${id}`)) : shapeOfName(place, `${name}`)
  const start = isStep ? 2 : 1
  const found = shapeAt(isMistake ? ANY_TRIGGER : root, path.slice(start))
  return found.kind === 'absent' ? { ...found, depth: found.depth + start } : found
}

/** The names that can be read at a place. */
export function namesAt(place: Place): string[] {
  const { graph, node, inLink } = place
  const lists = listsAround(place).length
  const names = {
    input: true,
    inputs: true,
    steps: true,
    run: true,
    state: true,
    trigger: true,
    incoming: node,
    output: inLink,
    item: lists > 0,
    index: lists > 0,
    parent_item: lists > 1,
    round: (node && withGroups(node).some(({ loop }) => loop)) || graph.faults.length > 0,
  }
  return Object.entries(names).flatMap(([name, isThere]) => (isThere ? name : []))
}

/** For `shapeOfSource` and `shapeOfFilled`. What cannot be read is unknown. */
export function readerAt(place: Place): ShapeOfPath {
  return (path) => {
    const found = shapeReaching(place, path)
    return found.kind === 'absent' ? UNKNOWN : found
  }
}

function shapeOfName(place: Place, name: string): Shape {
  const { graph, node } = place
  const lists = { item: 0, parent_item: 1 }
  if (name === 'item' || name === 'parent_item') return inferred(itemOf(listsAround(place)[lists[name]]?.() ?? UNKNOWN))
  if (name === 'inputs') return shapeOfFields(graph.workflow.inputs ?? [])
  if (name === 'state') return inferred(stateShape(place))
  if (name === 'trigger') return triggerShape(place)
  if (name === 'incoming') return valueWith(node ? inferred(incomingData(place, node)) : UNKNOWN)
  if (name === 'output') return valueWith(node ? dataSentBy(place, node) : UNKNOWN)
  if (name === 'steps') {
    const readable = graph.steps.filter((other) => (node ? graph.mayRead(node, other) : !other.group))
    return recordOf(Object.fromEntries(readable.map((other) => [other.step.id, valueOfStep(place, other)])))
  }
  return own({ input: STRING, run: RUN, index: NUMBER, round: NUMBER }, name) ?? UNKNOWN
}

function triggerShape({ info }: Place): Shape {
  const sample = own(info.samples ?? {}, TRIGGER_SAMPLE)
  return sample ? orNull(inferred(sample)) : ANY_TRIGGER
}

/** What the workflow's steps remember. Each is null until it is set. */
function stateShape(place: Place): Shape {
  const fields = place.graph.steps.flatMap((node) =>
    Object.entries(stepDefinitions[node.step.type].remembers?.(node.step.settings) ?? {}).map(([name, value]) => ({
      name,
      shape: once(place, node, 'remembers', () => shapeOfFilled(value, readerAt(inItemOf(place, node)))),
    })),
  )
  const byName = Array.from(Map.groupBy(fields, ({ name }) => name))
  return recordOf(
    Object.fromEntries(byName.map(([name, all]) => [name, anyOf([...all.map(({ shape }) => shape), NULL])])),
  )
}

function valueWith(data: Shape): Shape {
  return recordOf({ text: STRING, data })
}

function valueOfStep(place: Place, node: GraphStep | undefined): Shape {
  return valueWith(node ? dataOf(place, node) : UNKNOWN)
}

/** The lists that are being gone through at a place, the innermost first. */
function listsAround(place: Place): (() => Shape)[] {
  const { graph, info, node, inItem, inOwnList } = place
  if (!node) return []
  const lists = [...(inItem ? [node] : []), ...withGroups(node).slice(1)].flatMap((each) => {
    const { for_each } = each.step
    if (for_each === undefined) return []
    return () => once(place, each, 'list', () => shapeOfSource(for_each, readerAt({ graph, info, node: each })))
  })
  return inOwnList ? [() => shapesAround(place, node).list, ...lists] : lists
}

const known = new WeakMap<Graph, { info: WorkspaceInfo; shapes: Map<string, Shape>; depth: number }>()

/** Each is worked out once, and is unknown to itself meanwhile, since a file may have a cycle. */
function once({ graph, info }: Place, node: GraphStep, what: string, work: () => Shape): Shape {
  const before = known.get(graph)
  const cache = before?.info === info ? before : { info, shapes: new Map<string, Shape>(), depth: 0 }
  known.set(graph, cache)
  const key = `${node.step.id} ${what}`
  const found = cache.shapes.get(key)
  if (found || cache.depth >= MOST_STEPS_BACK) return found ?? UNKNOWN
  cache.shapes.set(key, UNKNOWN)
  cache.depth += 1
  try {
    const shape = work()
    cache.shapes.set(key, shape)
    return shape
  } finally {
    cache.depth -= 1
  }
}

/** A step that is skipped passes on whatever came to it. */
function dataSentBy(place: Place, node: GraphStep): Shape {
  const data = dataOf(place, node)
  return node.step.skip_if === undefined ? data : inferred(anyOf([data, incomingData(place, node)]))
}

/** The record that a person saw, with the fields that their form may have added. */
function dataShownBy(place: Place, task: GraphStep | undefined): Shape {
  const seen = task && inputData(place, task)
  if (!task || seen?.kind !== 'record') return UNKNOWN
  const { action: _, ...asked } = task.step.settings.form ? fieldsOf(dataOf(place, task)) : {}
  return inferred({ ...seen, fields: { ...asked, ...seen.fields } })
}

function dataBroughtBy(place: Place, brought: GraphLink): Shape {
  const { link, from } = brought
  if (link.error) return FAILURE
  return link.carries === 'shown' ? dataShownBy(place, taskBehind(brought)) : dataSentBy(place, from)
}

/** Several links may bring their data in turn, as after a gateway, or together, which leaves none. */
function incomingData(place: Place, node: GraphStep): Shape {
  return once(place, node, 'incoming', () => {
    const links = [...node.incoming, ...(node.loop?.target === node ? node.loop.links : [])]
    const brought = links.map((link) => dataBroughtBy(place, link))
    if (node.incoming.length > 0) return anyOf(node.incoming.length > 1 ? [...brought, NULL] : brought)
    const { group } = node
    if (!group) return UNKNOWN
    const given = group.step.for_each === undefined ? inputData(place, group) : asData(itemAt(place, group))
    return anyOf([given, ...brought])
  })
}

function inItemOf({ graph, info }: Place, node: GraphStep): Place {
  return { graph, info, node, inItem: node.step.for_each !== undefined }
}

function itemAt(place: Place, node: GraphStep): Shape {
  return shapeOfName(inItemOf(place, node), 'item')
}

/** What the step, or each of its items, works on. */
export function inputData(place: Place, node: GraphStep): Shape {
  const { input, for_each } = node.step
  if (input !== undefined) return asData(shapeOfFilled(input, readerAt(inItemOf(place, node))))
  if (for_each === undefined) return incomingData(place, node)
  // With another list, only the run can tell whether an item gets the whole input or its part.
  return /^\s*incoming\b/.test(for_each) ? asData(itemAt(place, node)) : UNKNOWN
}

/** As `contentOf` takes it of a value. */
function contentShape(data: Shape): Shape {
  const unwrapped = (shape: Shape): Shape => {
    const isReply = shape.kind === 'record' && Object.keys(shape.fields).sort().join() === 'body,headers,status'
    return (isReply && shape.fields.body) || shape
  }
  return anyOf(
    optionsOf(data).map((option) => {
      if (option.kind === 'list') return listOf(unwrapped(option.item))
      return option.kind === 'literal' && option.value === null ? STRING : unwrapped(option)
    }),
  )
}

export function shapesAround(place: Place, node: GraphStep): ShapeContext {
  const here = inItemOf(place, node)
  const { from } = node.step.settings
  return {
    get content() {
      return contentShape(inputData(place, node))
    },
    get sources() {
      return node.incoming.map((link) => contentShape(dataBroughtBy(place, link)))
    },
    get list() {
      return typeof from === 'string' ? contentShape(shapeOfSource(from, readerAt(here))) : this.content
    },
    filled: (value) => shapeOfFilled(value, readerAt(here)),
    forEachItem: (value) => shapeOfFilled(value, readerAt({ ...here, inOwnList: true })),
  }
}

/** What a group gives for one item. */
function resultOfGroup(place: Place, group: GraphStep): Shape {
  const { result } = group.step.settings
  if (result !== undefined) return asData(shapeOfFilled(result, readerAt(inItemOf(place, group))))
  const last = group.members?.steps.filter(leadsNowhere) ?? []
  return anyOf(last.map((node) => dataSentBy(place, node)))
}

/** The data of a step, or of one item of it, where its type does not declare that. */
function followingData(place: Place, node: GraphStep): Shape {
  const { type, settings } = node.step
  const { output, inferShape } = stepDefinitions[type]
  if (inferShape) return inferShape(settings, shapesAround(place, node))
  if (isGroup(node.step)) return resultOfGroup(place, node)
  if (output === 'value') return asData(shapeOfFilled(settings.value ?? null, readerAt(inItemOf(place, node))))
  return output === 'input' ? inputData(place, node) : output === 'joined' ? NULL : UNKNOWN
}

function dataOf(place: Place, node: GraphStep): Shape {
  return once(place, node, 'data', () => {
    const { id, type, settings, for_each, keep_going } = node.step
    const declared = stepDefinitions[type].dataShape?.(settings, place.info)
    const sample = own(place.info.samples ?? {}, id)
    const single = declared ?? inferred(followingData(place, node))
    if (for_each === undefined) return filledFrom(single, sample)
    // An item with no data gives its text.
    const results = optionsOf(single).map((option) => (option.kind === 'literal' && !option.value ? STRING : option))
    const list = filledFrom(listOf(anyOf(results)), sample)
    const failed = recordOf({ ...fieldsOf(itemAt(place, node)), error: STRING })
    return inferred(keep_going ? listOf(anyOf([itemOf(list), failed])) : list)
  })
}

function fieldsOf(shape: Shape): Record<string, Shape> {
  return shape.kind === 'record' ? shape.fields : {}
}

/** A shape with what it leaves unknown taken from a sample. */
export function filledFrom(shape: Shape, sample: Shape | undefined): Shape {
  if (!sample) return shape
  if (shape.kind === 'unknown') return inferred(sample)
  const alike = optionsOf(sample).find(({ kind }) => kind === shape.kind)
  if (shape.kind === 'list' && alike?.kind === 'list') return { ...shape, item: filledFrom(shape.item, alike.item) }
  if (shape.kind !== 'record' || alike?.kind !== 'record')
    return alike?.example === undefined ? shape : { ...alike, ...shape }
  const further = shape.others ? Object.keys(alike.fields) : []
  const fields = [...new Set([...Object.keys(shape.fields), ...further])].map((key) => [
    key,
    filledFrom(own(shape.fields, key) ?? shape.others ?? UNKNOWN, own(alike.fields, key)),
  ])
  return { ...shape, fields: Object.fromEntries(fields) }
}
