import { LIMITS } from '../../limits.ts'
import { stepDefinitions } from '../../steps/registry.ts'
import { isConditional, type Link, type Step, type Workflow } from '../file/workflow.ts'
import { type Ancestry, ancestry } from './ancestry.ts'

export interface GraphStep {
  index: number
  step: Step
  /** Loop links are not among these. */
  incoming: GraphLink[]
  outgoing: GraphLink[]
  /** The outgoing links that may or may not hold, in the order in which they are tried. */
  tests: GraphLink[]
  /** The innermost loop around it. */
  loop?: Loop
}

export interface GraphLink {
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

export interface Graph {
  workflow: Workflow
  steps: GraphStep[]
  links: GraphLink[]
  loops: Loop[]
  byId: Map<string, GraphStep>
  /** The steps whose preflights run before the first step. */
  preflightSteps: GraphStep[]
  /** Why it cannot run. */
  faults: { link: Link; message: string }[]
  /** Whether `reader` may use the result of `other`. */
  mayRead(reader: GraphStep, other: GraphStep): boolean
}

const graphs = new WeakMap<Workflow, Graph>()

/** Links whose ends are not there are left out. */
export function graphOf(workflow: Workflow): Graph {
  const graph = graphs.get(workflow) ?? build(workflow)
  graphs.set(workflow, graph)
  return graph
}

function build(workflow: Workflow): Graph {
  const steps = workflow.nodes.map((step, index): GraphStep => ({ index, step, incoming: [], outgoing: [], tests: [] }))
  const byId = new Map(steps.toReversed().map((node) => [node.step.id, node]))
  const links = workflow.edges.flatMap((link, index): GraphLink[] => {
    const [from, to] = [byId.get(link.from), byId.get(link.to)]
    return from && to ? [{ index, link, from, to }] : []
  })
  for (const link of links) {
    link.from.outgoing.push(link)
    if (!goesBack(link)) link.to.incoming.push(link)
  }
  for (const node of steps) {
    const tests = node.outgoing.filter((link) => goesBack(link) || isConditional(link.link))
    const inTurn = stepDefinitions[node.step.type].gateway === 'first'
    node.tests = inTurn ? tests : tests.sort((a, b) => Number(goesBack(b)) - Number(goesBack(a)))
  }

  const preflightSteps = steps.filter(({ step }) => stepDefinitions[step.type].hasPreflight?.(step.settings))
  const graph: Graph = { workflow, steps, links, byId, preflightSteps, loops: [], faults: [], mayRead: () => true }
  const forward = ancestry(steps.map(({ incoming }) => incoming.map(({ from }) => from.index)))
  if (forward.cycle) return withCycle(graph, forward.cycle)
  findLoops(graph, forward)
  const order = graph.loops.length > 0 ? orderWithLoops(graph) : forward
  if (graph.faults.length === 0) {
    graph.mayRead = (reader, other) =>
      order.leadsTo(other.index, reader.index) || loopsAround(reader).some((loop) => loop.steps.has(other))
  }
  return graph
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

function withCycle(graph: Graph, cycle: number[]): Graph {
  const next = new Map(cycle.map((index, place) => [index, cycle[(place + 1) % cycle.length]]))
  const closing = graph.links.findLast((link) => !goesBack(link) && next.get(link.from.index) === link.to.index)
  if (closing) {
    const { from, to } = closing.link
    const message = `The link from "${from}" to "${to}" closes a cycle. Remove it, or make it a loop link with "loop: 3".`
    graph.faults.push({ link: closing.link, message })
  }
  return graph
}

function findLoops(graph: Graph, { leadsTo }: Ancestry): void {
  const fault = ({ link }: GraphLink, message: string): number => graph.faults.push({ link, message })
  const follows = (node: GraphStep, target: GraphStep): boolean => node === target || leadsTo(target.index, node.index)

  const backwards = graph.links.filter(goesBack).filter((link) => {
    if (follows(link.from, link.to)) return true
    fault(link, `A loop link goes back to an earlier step, but "${link.link.to}" does not lead to "${link.link.from}".`)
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
    const loop: Loop = { index: graph.loops.length, target, links, steps, outer, exits: [], nodes: steps.size }
    if (outer) outer.nodes -= steps.size - 1
    for (const node of steps) node.loop = loop
    graph.loops.push(loop)
  }

  for (const link of graph.links) {
    if (!goesBack(link)) link.leaves = loopsAround(link.from).findLast((loop) => !loop.steps.has(link.to))
    link.leaves?.exits.push(link)
  }
}

/** A link out of a loop waits for the whole loop, so each loop's end takes part in the order as a vertex of its own. */
function orderWithLoops(graph: Graph): Ancestry {
  const endOf = (loop: Loop): number => graph.steps.length + loop.index
  const order = ancestry([
    ...graph.steps.map(({ incoming }) => incoming.map(({ from, leaves }) => (leaves ? endOf(leaves) : from.index))),
    ...graph.loops.map(({ steps }) => Array.from(steps, ({ index }) => index)),
  ])
  const stuck = graph.loops.find((loop) => order.cycle?.includes(endOf(loop)))
  if (stuck?.links[0]) {
    const message = `The loop back to "${stuck.target.step.id}" and another loop each wait for the other to end. Remove a link between them.`
    graph.faults.push({ link: stuck.links[0].link, message })
  }
  return order
}
