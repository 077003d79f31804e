import { LIMITS } from '../../limits.ts'
import { stepDefinitions } from '../../steps/registry.ts'
import { isGroup } from '../../steps/traits.ts'
import { type Mend, setKey } from '../check/fixes.ts'
import { isConditional, type Link, type Step, type Workflow } from '../file/workflow.ts'
import { type Ancestry, ancestry } from './ancestry.ts'
import { nestingOf } from './nesting.ts'

export interface GraphStep {
  /** Among the steps of its level. */
  index: number
  step: Step
  /** The group that it is directly in. */
  group?: GraphStep
  /** Set on a group. */
  members?: Level
  /** Loop links are not among these. */
  incoming: GraphLink[]
  outgoing: GraphLink[]
  /** The outgoing links that may or may not hold, in the order in which they are tried. */
  tests: GraphLink[]
  /** The innermost loop around it. */
  loop?: Loop
}

export interface GraphLink {
  /** In the workflow's `edges`. */
  index: number
  link: Link
  from: GraphStep
  to: GraphStep
  /** The outermost loop that it leaves. It counts only once that loop has ended. */
  leaves?: Loop
}

export interface Loop {
  index: number
  target: GraphStep
  /** The loop links, in `edges` order. */
  links: GraphLink[]
  /** Those of inner loops too. */
  steps: Set<GraphStep>
  exits: GraphLink[]
  outer?: Loop
  /** How many steps and inner loops lie directly in it. */
  nodes: number
}

/** What runs as one workflow: the steps that are in no group, or those directly in one. No link leaves a level. */
export interface Level {
  group?: GraphStep
  steps: GraphStep[]
  links: GraphLink[]
  loops: Loop[]
}

/** Its `steps` and `links` are those of all levels, in the file's order. */
export interface Graph {
  workflow: Workflow
  steps: GraphStep[]
  links: GraphLink[]
  top: Level
  byId: Map<string, GraphStep>
  /** The steps whose preflights run before the first step. */
  preflightSteps: GraphStep[]
  /** Why it cannot run. */
  faults: Fault[]
  /** Why a step cannot be in the group that it names. */
  misplaced: Map<Step, string>
  /** Whether `reader` may use the result of `other`. A member may read what its group may. */
  mayRead(reader: GraphStep, other: GraphStep): boolean
}

type Fault = { link: Link; message: string; mend?: Mend }
/** A level while its loops are being found. */
type Analysis = Level & { faults: Fault[] }

const graphs = new WeakMap<Workflow, Graph>()

/** Links whose ends are not there, or that cross a group's border, are left out. */
export function graphOf(workflow: Workflow): Graph {
  const graph = graphs.get(workflow) ?? build(workflow)
  graphs.set(workflow, graph)
  return graph
}

function build(workflow: Workflow): Graph {
  const steps = workflow.nodes.map((step): GraphStep => ({ index: 0, step, incoming: [], outgoing: [], tests: [] }))
  const byId = new Map(steps.toReversed().map((node) => [node.step.id, node]))
  const { groups, faults: misplaced } = nestingOf(workflow.nodes)
  const top: Level = { steps: [], links: [], loops: [] }
  for (const group of steps) if (isGroup(group.step)) group.members = { group, steps: [], links: [], loops: [] }
  const levelOf = ({ group }: GraphStep): Level => group?.members ?? top
  for (const node of steps) {
    const group = groups.get(node.step)
    if (group) node.group = byId.get(group.id)
    node.index = levelOf(node).steps.push(node) - 1
  }

  const faults: Fault[] = []
  const links = workflow.edges.flatMap((link, index): GraphLink[] => {
    const [from, to] = [byId.get(link.from), byId.get(link.to)]
    if (!from || !to) return []
    if (from.group === to.group) return [{ index, link, from, to }]
    if (!misplaced.has(from.step) && !misplaced.has(to.step)) faults.push({ link, ...crossing(from, to) })
    return []
  })
  for (const link of links) {
    levelOf(link.from).links.push(link)
    link.from.outgoing.push(link)
    if (!goesBack(link)) link.to.incoming.push(link)
  }
  for (const node of steps) {
    const tests = node.outgoing.filter((link) => goesBack(link) || isConditional(link.link))
    const inTurn = stepDefinitions[node.step.type].gateway === 'first'
    node.tests = inTurn ? tests : tests.sort((a, b) => Number(goesBack(b)) - Number(goesBack(a)))
  }

  const levels = [top, ...steps.flatMap(({ members }) => members ?? [])]
  const orders = new Map(levels.map((level) => [level.group, orderOf({ ...level, faults })]))
  function mayRead(inner: GraphStep, other: GraphStep): boolean {
    const reader = beside(inner, other)
    const order = orders.get(other.group)
    if (!reader || !order || faults.length > 0) return reader !== undefined
    return order.leadsTo(other.index, reader.index) || loopsAround(reader).some((loop) => loop.steps.has(other))
  }
  const preflightSteps = steps.filter(({ step }) => stepDefinitions[step.type].hasPreflight?.(step.settings))
  return { workflow, steps, links, top, byId, preflightSteps, faults, misplaced, mayRead }
}

function orderOf(level: Analysis): Ancestry {
  const forward = ancestry(level.steps.map(({ incoming }) => incoming.map(({ from }) => from.index)))
  if (forward.cycle) refuseCycle(level, forward.cycle)
  else findLoops(level, forward)
  return level.loops.length > 0 ? orderWithLoops(level) : forward
}

/** The step itself, and then each group that it lies in. */
export function withGroups(node: GraphStep): GraphStep[] {
  return node.group ? [node, ...withGroups(node.group)] : [node]
}

/** The outermost group around a step, or else the step. */
export function topOf(node: GraphStep): GraphStep {
  return node.group ? topOf(node.group) : node
}

/** A group's members, and theirs. */
export function stepsInside({ members }: GraphStep): GraphStep[] {
  return members?.steps.flatMap((member) => [member, ...stepsInside(member)]) ?? []
}

/** The step, or the group around it, that is on the level of `other`. */
function beside(node: GraphStep | undefined, other: GraphStep): GraphStep | undefined {
  return !node || node.group === other.group ? node : beside(node.group, other)
}

/** The outermost group that hides a step from another, or from the workflow's `result`. */
export function groupHiding(node: GraphStep, reader: GraphStep | undefined): GraphStep | undefined {
  const around = reader ? withGroups(reader).slice(1) : []
  return withGroups(node).findLast((group) => group !== node && !around.includes(group))
}

function crossing(from: GraphStep, to: GraphStep): Omit<Fault, 'link'> {
  const [left, entered] = [groupHiding(from, to), groupHiding(to, from)]
  const [source, target] = [left ?? from, entered ?? to].map(({ step }) => step.id)
  const cure =
    source === target
      ? 'Remove it: the first steps inside get the group’s input, and the last ones give its result.'
      : `Link "${source}" to "${target}", or put both steps in one group.`
  const message = `The link from "${from.step.id}" to "${to.step.id}" crosses the border of the group "${left ? source : target}". ${cure}`
  const mend: Mend = (_, path) =>
    source === target
      ? { label: 'Remove the link', edits: [{ type: 'remove', list: 'edges', indexes: [Number(path[1])] }] }
      : {
          label: `Link “${source}” to “${target}”`,
          edits: [
            { type: 'set', path: [...path, 'from'], value: source },
            { type: 'set', path: [...path, 'to'], value: target },
          ],
        }
  return { message, mend }
}

export function goesBack({ link }: GraphLink): boolean {
  return link.loop !== undefined
}

/** Error and loop links aside. The output of such a step is its workflow's. */
export function leadsNowhere({ outgoing }: GraphStep): boolean {
  return outgoing.every((link) => link.link.error || goesBack(link))
}

/** Innermost first. */
export function loopsAround(node: GraphStep): Loop[] {
  const loops: Loop[] = []
  for (let loop = node.loop; loop; loop = loop.outer) loops.push(loop)
  return loops
}

function refuseCycle(level: Analysis, cycle: number[]): void {
  const next = new Map(cycle.map((index, place) => [index, cycle[(place + 1) % cycle.length]]))
  const closing = level.links.findLast((link) => !goesBack(link) && next.get(link.from.index) === link.to.index)
  if (closing) {
    const { from, to } = closing.link
    const message = `The link from "${from}" to "${to}" closes a cycle. Remove it, or make it a loop link with "loop: 3".`
    const canLoop = !closing.link.default && !closing.link.error
    const mend = canLoop ? setKey('loop', 3, 'Go back 3 times at most') : undefined
    level.faults.push({ link: closing.link, message, mend })
  }
}

function findLoops(level: Analysis, { leadsTo }: Ancestry): void {
  const fault = ({ link }: GraphLink, message: string, mend?: Mend): number =>
    level.faults.push({ link, message, mend })
  const follows = (node: GraphStep, target: GraphStep): boolean => node === target || leadsTo(target.index, node.index)

  const backwards = level.links.filter(goesBack).filter((link) => {
    if (follows(link.from, link.to)) return true
    fault(
      link,
      `A loop link goes back to an earlier step, but "${link.link.to}" does not lead to "${link.link.from}".`,
      setKey('loop', undefined, 'Make it a plain link'),
    )
    return false
  })
  const found: Pick<Loop, 'target' | 'links' | 'steps'>[] = []
  const loopsOver = new Map<GraphStep, number>()
  for (const [target, links] of Map.groupBy(backwards, ({ to }) => to)) {
    const steps = new Set(links.map(({ from }) => from))
    for (const node of steps) {
      for (const { from } of node.incoming) if (follows(from, target)) steps.add(from)
      const depth = (loopsOver.get(node) ?? 0) + 1
      if (depth > LIMITS.loopDepth && links[0]) {
        fault(links[0], `Loops can be nested ${LIMITS.loopDepth} deep at most.`)
        return
      }
      loopsOver.set(node, depth)
    }
    found.push({ target, links, steps })
  }

  // Largest first, so all the steps of a loop that nests properly are by then in one and the same outer loop.
  for (const { target, links, steps } of found.sort((a, b) => b.steps.size - a.steps.size)) {
    const outer = target.loop
    const stray = steps.values().find((node) => node.loop !== outer)
    if (stray && links[0]) {
      const other = (stray.loop ?? outer)?.target.step.id
      fault(
        links[0],
        `The loops back to "${target.step.id}" and to "${other}" overlap. Keep them apart, or put one wholly inside the other.`,
      )
      continue
    }
    const loop: Loop = { index: level.loops.length, target, links, steps, outer, exits: [], nodes: steps.size }
    if (outer) outer.nodes -= steps.size - 1
    for (const node of steps) node.loop = loop
    level.loops.push(loop)
  }

  for (const link of level.links) {
    if (!goesBack(link)) link.leaves = loopsAround(link.from).findLast((loop) => !loop.steps.has(link.to))
    link.leaves?.exits.push(link)
  }
}

/** A link out of a loop waits for the whole loop, so each loop's end takes part in the order as a vertex of its own. */
function orderWithLoops(level: Analysis): Ancestry {
  const endOf = (loop: Loop): number => level.steps.length + loop.index
  const order = ancestry([
    ...level.steps.map(({ incoming }) => incoming.map(({ from, leaves }) => (leaves ? endOf(leaves) : from.index))),
    ...level.loops.map(({ steps }) => Array.from(steps, ({ index }) => index)),
  ])
  const stuck = level.loops.find((loop) => order.cycle?.includes(endOf(loop)))
  if (stuck?.links[0]) {
    const message = `The loop back to "${stuck.target.step.id}" and another loop each wait for the other to end. Remove a link between them.`
    level.faults.push({ link: stuck.links[0].link, message })
  }
  return order
}
