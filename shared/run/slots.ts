import { present } from '../errors.ts'
import { limitsOf } from './queries.ts'
import { type Order, type Run, type RunNode, StepRun } from './state.ts'

/** What a part itself has to do in its present phase, if anything. */
export function orderFor(runNode: RunNode): Order | undefined {
  if (runNode.kind === 'frame') {
    if (runNode.phase === 'approving') return { type: 'approve', runNode }
    return runNode.phase === 'concluding' ? { type: 'conclude', runNode } : undefined
  }
  switch (runNode.phase) {
    case 'ready':
      return { type: 'begin', runNode }
    case 'running':
      return { type: 'execute', runNode }
    case 'retrying':
      return { type: 'retry', runNode }
    case 'collecting':
      return { type: 'collect', runNode }
    case 'deciding':
      return { type: 'decide', runNode, link: present(runNode.node.tests[runNode.tested]) }
    default:
      return undefined
  }
}

/** Moves a part to a phase in which it has something to do, now or as soon as it has a slot. */
export function enter<P extends RunNode>(run: Run, runNode: P, phase: P['phase']): void {
  runNode.phase = phase
  if (runNode.slot === 'held') run.commands.push(present(orderFor(runNode)))
  else want(runNode)
}

/** A part can work only while all above it hold a slot, so they ask for theirs too. */
export function want(runNode: RunNode): void {
  for (let current: RunNode | undefined = runNode; current?.slot === 'none'; current = current.parent) {
    current.slot = 'wanted'
    if (!current.parent) return
    current.parent.queue ??= { nodes: [], next: 0 }
    const { nodes, next } = current.parent.queue
    let low = next
    let high = nodes.length
    while (low < high) {
      const middle = (low + high) >> 1
      if ((nodes[middle]?.order ?? 0) < current.order) low = middle + 1
      else high = middle
    }
    if (low === nodes.length) nodes.push(current)
    else nodes.splice(low, 0, current)
  }
}

function nextInLine(run: Run, parent: RunNode): RunNode | undefined {
  const { queue } = parent
  while (queue && queue.next < queue.nodes.length) {
    const runNode = queue.nodes[queue.next++]
    if (queue.next === queue.nodes.length) parent.queue = undefined
    if (runNode?.slot === 'wanted') return runNode
  }
  return parent.kind === 'step' && parent.phase === 'listing' ? nextItem(run, parent) : undefined
}

function nextItem(run: Run, step: StepRun): StepRun | undefined {
  const { items, count, failed } = present(step.list)
  if (failed || items.length === count) return undefined
  // Under a rate one item at a time waits for its start, so that they start in order.
  if (step.node.step.rate && items.at(-1)?.phase === 'ready') return undefined
  const item = new StepRun(step.frame, step.node, step, `${step.path}[${items.length}]`, items.length)
  item.phase = 'ready'
  item.round = step.round
  items.push(item)
  run.nodes.set(item.path, item)
  return item
}

/** The run's clock stands still while the run waits, and while no process drives it. */
export function workedBy(run: Run, runNode: RunNode, now = run.now): number {
  return runNode.worked + (runNode.slot === 'held' && !runNode.isQueued ? now - run.idle - runNode.workingSince : 0)
}

export function setQueued(run: Run, runNode: RunNode, isQueued: boolean): void {
  runNode.worked = workedBy(run, runNode)
  runNode.workingSince = run.now - run.idle
  runNode.isQueued = isQueued
}

export function take(run: Run, runNode: RunNode): void {
  runNode.slot = 'held'
  runNode.workingSince = run.now - run.idle
  if (runNode.parent) runNode.parent.slotsTaken += 1
  if (limitsOf(runNode)?.time !== undefined || (runNode.kind === 'step' && runNode.node.step.timeout !== undefined))
    run.timed.add(runNode)
  const order = orderFor(runNode)
  if (order) run.commands.push(order)
  handOut(run, runNode)
}

export function handOut(run: Run, parent: RunNode): void {
  while (parent.slotsTaken < parent.slots) {
    const runNode = nextInLine(run, parent)
    if (!runNode) return
    take(run, runNode)
  }
}

export function giveBack(run: Run, runNode: RunNode): void {
  if (runNode.slot === 'held') {
    runNode.worked = workedBy(run, runNode)
    if (runNode.parent) runNode.parent.slotsTaken -= 1
    run.timed.delete(runNode)
  }
  runNode.slot = 'none'
  runNode.isQueued = false
}
