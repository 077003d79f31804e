import type { ExpressionSite } from '../api/editing.ts'
import { textOf } from '../flow/canvas/model.ts'
import type { Site } from '../flow/check/expressions.ts'
import type { WorkspaceInfo } from '../flow/check/workspace-info.ts'
import type { Spot } from '../flow/file/settings-of.ts'
import { readWorkflow, stepTypeOf, type Workflow } from '../flow/file/workflow.ts'
import { type Graph, graphOf } from '../flow/graph/graph.ts'
import { isGroup } from '../steps/traits.ts'
import { isObject, type Json, type JsonObject } from '../value.ts'

// Where an expression stands in a file that is being edited.

export function entriesIn(list: Json | undefined): JsonObject[] {
  return Array.isArray(list) ? list.filter(isObject) : []
}

const readings = new WeakMap<JsonObject, Workflow>()

function read(key: JsonObject, file: JsonObject): Workflow {
  const workflow = readings.get(key) ?? readWorkflow(file, () => undefined).workflow
  readings.set(key, workflow)
  return workflow
}

/** An edit leaves the other entries the same objects, so a key costs the reading of one. */
export function workflowIn(file: JsonObject): Workflow {
  return {
    inputs: read(file, { inputs: file.inputs ?? [] }).inputs,
    nodes: entriesIn(file.nodes).flatMap((entry) => read(entry, { nodes: [entry] }).nodes),
    edges: entriesIn(file.edges).flatMap((entry) => read(entry, { edges: [entry] }).edges),
  }
}

function stepOf({ owner, entry }: Spot): string | undefined {
  return owner === 'workflow' ? undefined : textOf(owner === 'step' ? entry.id : entry.from)
}

function listOf({ owner, entry, key }: Spot): string | undefined {
  return (owner === 'step' && !['for_each', 'skip_if'].includes(key) && textOf(entry.for_each)) || undefined
}

function isGroupResult({ owner, entry, key }: Spot): boolean {
  const type = stepTypeOf(entry)
  return owner === 'step' && key === 'result' && type !== undefined && isGroup({ type })
}

const graphs = new WeakMap<JsonObject, Graph>()

export function siteOf(file: JsonObject, spot: Spot, info: WorkspaceInfo): Site {
  // All fields share one, and with it the shapes that are worked out.
  const graph = graphs.get(file) ?? graphOf(workflowIn(file))
  graphs.set(file, graph)
  return {
    graph,
    info,
    node: graph.byId.get(stepOf(spot) ?? ''),
    inLink: spot.owner === 'link',
    inItem: listOf(spot) !== undefined,
    inResult: isGroupResult(spot),
    inOwnList: spot.setting?.perItem,
    unread: { steps: new Set(), inputs: false },
  }
}

export function standpointOf(file: JsonObject, spot: Spot): ExpressionSite {
  const step = stepOf(spot)
  const entry = entriesIn(file.nodes).find(({ id }) => textOf(id) === step)
  const links = entriesIn(file.edges).filter(({ to, loop }) => textOf(to) === step && !loop)
  const defaults = entriesIn(file.inputs).flatMap(({ name, default: value, optional }) =>
    value !== undefined || optional ? [[textOf(name), value ?? null]] : [],
  )
  return {
    step,
    sources: links.map(({ from }) => textOf(from)),
    group: isGroupResult(spot) ? step : textOf(entry?.parent) || undefined,
    forEach: isGroupResult(spot) ? undefined : listOf(spot),
    ...(spot.setting?.perItem && { from: textOf(spot.entry.from) }),
    defaults: Object.fromEntries(defaults),
  }
}
