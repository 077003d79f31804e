import { type Graph, type GraphStep, loopsAround } from '../flow/graph.ts'
import { calledBy } from '../flow/outline.ts'
import type { Workflow } from '../flow/workflow.ts'
import { own } from '../value.ts'
import { linkSignature, pairVersions, type Renaming, signatureOf, stepSignature } from './pairing.ts'

// What an edit of a workflow, or running a step again, leaves out of date.

export interface Changes {
  /** Today's steps, each with what it was then. */
  before: Map<GraphStep, GraphStep>
  /** From today's ids to those of then. */
  rename: Renaming
  /** Those that are new, or do something else. */
  edited: Set<GraphStep>
  /** Those that other links lead to. */
  relinked: Set<GraphStep>
}

export const asItIs: Renaming = (id) => id

export function changesBetween(then: Graph, now: Graph): Changes {
  const pairs = pairVersions(then.workflow.nodes, now.workflow.nodes)
  const rename: Renaming = (id) => pairs.get(id) ?? id
  const changes: Changes = { before: new Map(), rename, edited: new Set(), relinked: new Set() }
  const waysTo = ({ incoming }: GraphStep, naming: Renaming): string =>
    incoming.map((link) => linkSignature(link, naming)).join('\n')
  const waysBack = ({ loop }: GraphStep, naming: Renaming): string =>
    (loop?.links ?? []).map((link) => linkSignature(link, naming)).join('\n')
  for (const node of now.steps) {
    const old = then.byId.get(pairs.get(node.step.id) ?? '')
    if (old) changes.before.set(node, old)
    if (!old || stepSignature(old.step, asItIs) !== stepSignature(node.step, rename)) changes.edited.add(node)
    if (!old || waysTo(old, asItIs) !== waysTo(node, rename)) changes.relinked.add(node)
    else if (node.loop?.target === node && waysBack(old, asItIs) !== waysBack(node, rename))
      for (const { to } of node.loop.exits) changes.relinked.add(to)
  }
  return changes
}

/** Whether a called workflow, or one that it calls, could give something else today. */
export function hasChanged(name: string, then: Record<string, Workflow>, now: Record<string, Workflow>): boolean {
  const [old, current] = [own(then, name), own(now, name)]
  if (!old || !current) return true
  const signature = ({ nodes, edges, result, inputs }: Workflow): string =>
    signatureOf(
      [
        nodes.map((step) => [step.id, stepSignature(step, asItIs)]),
        edges.map(({ label: _, ...link }) => link),
        result,
        inputs,
      ],
      asItIs,
    )
  const called = new Set(current.nodes.flatMap((step) => calledBy(step) ?? []))
  return signature(old) !== signature(current) || called.values().some((inner) => hasChanged(inner, then, now))
}

/** All that follows from some steps. In a loop around one of them, the other steps follow only from round 2 on. */
export function following(steps: Iterable<GraphStep>): { wholly: Set<GraphStep>; later: Set<GraphStep> } {
  const [reached, wholly, later] = [new Set(steps), new Set<GraphStep>(), new Set<GraphStep>()]
  const loops = new Set()
  for (const node of reached) {
    const links = node.outgoing.filter(({ link }) => link.loop === undefined)
    for (const loop of loopsAround(node).filter((around) => !loops.has(around))) {
      loops.add(loop)
      links.push(...loop.exits)
      for (const mate of loop.steps) later.add(mate)
    }
    for (const { to } of links) {
      wholly.add(to)
      reached.add(to)
    }
  }
  return { wholly, later }
}

/** A step, and all that has to be over before it can start. */
export function leadingTo(last: GraphStep): Set<GraphStep> {
  const needed = new Set([last])
  for (const node of needed)
    for (const { from, leaves } of node.incoming) for (const step of leaves?.steps ?? [from]) needed.add(step)
  return needed
}
