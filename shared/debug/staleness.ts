import type { Step, Workflow } from '../flow/file/workflow.ts'
import {
  type Graph,
  type GraphLink,
  type GraphStep,
  goesBack,
  type Loop,
  loopsAround,
  withGroups,
} from '../flow/graph/graph.ts'
import { calledBy } from '../flow/graph/outline.ts'
import type { RunStart } from '../run/events.ts'
import { isSame, type JsonObject, own } from '../value.ts'
import { linkSignature, pairVersions, type Renaming, signatureOf, stepSignature } from './pairing.ts'

// What an edit of a workflow, or running a step again, leaves out of date.

export interface Changes {
  /** Today's steps, each with what it was then. */
  before: Map<GraphStep, GraphStep>
  /** The steps of then that have gone into a group or out of one, each with what it is today. They count as new. */
  moved: Map<GraphStep, GraphStep>
  /** From today's ids to those of then. */
  rename: Renaming
  /** Those that are new, or do something else. */
  edited: Set<GraphStep>
  /** Those that other links lead to. */
  relinked: Set<GraphStep>
  /** Those in a loop that has changed. Where only its length may have, its rounds are as they were. */
  relooped: Map<GraphStep, 'length' | 'way'>
  /** The groups whose members have changed, or what they make of those. */
  regrouped: Set<GraphStep>
}

export const asItIs: Renaming = (id) => id

/** The loop links that go back from within a loop, those of its inner loops too. */
function linksWithin(loop: Loop | undefined): GraphLink[] {
  return Array.from(loop?.steps ?? []).flatMap(({ outgoing }) => outgoing.filter(goesBack))
}

/** How a step is reached, with the ids that `naming` gives. */
function waysOf(naming: Renaming): (node: GraphStep) => { to: string; back: string; ends: string | undefined } {
  const known = new Map<Loop | undefined, { back: string; ends: string | undefined }>()
  function about(loop: Loop | undefined): { back: string; ends: string | undefined } {
    const links = known.has(loop) ? [] : linksWithin(loop)
    const [only, another] = links.map(({ link }) => `${naming(link.from)} ${naming(link.to)}`)
    const found = known.get(loop) ?? {
      back: links
        .map((link) => linkSignature(link, naming))
        .sort()
        .join(),
      ends: another ? undefined : only,
    }
    known.set(loop, found)
    return found
  }
  return (node) => ({
    // A link out of a loop is decided by its last round, whichever that is.
    to: node.incoming.map((link) => linkSignature(link, naming) + about(link.leaves).back).join('\n'),
    ...about(loopsAround(node).at(-1)),
  })
}

export function changedInputs(then: JsonObject, now: JsonObject): string[] {
  return Object.keys({ ...then, ...now }).filter((name) => !isSame(own(then, name) ?? null, own(now, name) ?? null))
}

/** In a signature a line break is `\n`, and `inputs` as a key is a setting. */
const INPUT_READ = /(?:\b|\\[nrt])inputs\b(?!":)(?:\.(\w+))?/g

/** With no name after it, `inputs` may stand for any of them. */
function readsAny(signature: string, inputs: readonly string[]): boolean {
  return inputs.length > 0 && signature.matchAll(INPUT_READ).some(([, name]) => !name || inputs.includes(name))
}

/** A step or link that reads one of `inputs`, which have other values today, has changed with them. */
export function changesBetween(then: Graph, now: Graph, inputs: readonly string[]): Changes {
  const differs = (was: string | undefined, is: string): boolean => was !== is || readsAny(is, inputs)
  const pairs = pairVersions(then.workflow.nodes, now.workflow.nodes)
  const rename: Renaming = (id) => pairs.get(id) ?? id
  const changes: Changes = {
    before: new Map(),
    moved: new Map(),
    rename,
    edited: new Set(),
    relinked: new Set(),
    relooped: new Map(),
    regrouped: new Set(),
  }
  const [waysThen, waysNow] = [waysOf(asItIs), waysOf(rename)]
  for (const node of now.steps) {
    const paired = then.byId.get(pairs.get(node.step.id) ?? '')
    const isInPlace = node.group
      ? paired?.group && pairs.get(node.group.step.id) === paired.group.step.id
      : !paired?.group
    const old = isInPlace ? paired : undefined
    if (paired && !old) changes.moved.set(paired, node)
    const [was, is] = [old && waysThen(old), waysNow(node)]
    if (old) changes.before.set(node, old)
    const differsIn = (part: (step: Step) => Step): boolean =>
      differs(old && stepSignature(part(old.step), asItIs), stepSignature(part(node.step), rename))
    if (differsIn(node.members ? feedOf : (step) => step)) changes.edited.add(node)
    if (node.members && (differsIn((step) => step) || node.members.steps.length !== old?.members?.steps.length))
      changes.regrouped.add(node)
    if (differs(was?.to, is.to)) changes.relinked.add(node)
    if (differs(was?.back, is.back))
      changes.relooped.set(node, is.ends !== undefined && is.ends === was?.ends ? 'length' : 'way')
  }
  for (const node of [...changes.edited, ...changes.relinked, ...changes.relooped.keys(), ...changes.regrouped])
    for (const group of withGroups(node).slice(1)) changes.regrouped.add(group)
  return changes
}

/** What decides what a group's members get. */
function feedOf(group: Step): Step {
  return { ...group, settings: {}, keep_going: false }
}

/** The hash of the files behind a step. */
export function sourceOf({ sources = {} }: RunStart, workflow: string, step: string): string | undefined {
  return own(sources, `${workflow}/${step}`)
}

/** Whether a called workflow, or one that it calls, could give something else today. */
export function hasChanged(name: string, then: RunStart, now: RunStart): boolean {
  const [old, current] = [own(then.workflows, name), own(now.workflows, name)]
  if (!old || !current) return true
  if (current.nodes.some(({ id }) => sourceOf(then, name, id) !== sourceOf(now, name, id))) return true
  const signature = ({ nodes, edges, result, inputs }: Workflow): string =>
    signatureOf(
      [
        nodes.map((step) => [step.id, step.parent, stepSignature(step, asItIs)]),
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
