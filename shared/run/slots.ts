import { present } from '../errors.ts'
import { limitsOf } from './queries.ts'
import { type Order, type Part, type Run, Work } from './state.ts'

const ORDERS = { ready: 'begin', running: 'execute', retrying: 'retry', collecting: 'collect' } as const

/** What a part itself has to do in its present phase, if anything. */
export function orderFor(part: Part): Order | undefined {
  if (part.kind === 'frame') {
    if (part.phase === 'approving') return { type: 'approve', part }
    return part.phase === 'concluding' ? { type: 'conclude', part } : undefined
  }
  if (part.phase === 'deciding') return { type: 'decide', part, link: present(part.node.tests[part.tested]) }
  return part.phase in ORDERS ? { type: ORDERS[part.phase as keyof typeof ORDERS], part } : undefined
}

/** Moves a part to a phase in which it has something to do, now or as soon as it has a slot. */
export function enter<P extends Part>(run: Run, part: P, phase: P['phase']): void {
  part.phase = phase
  if (part.slot === 'held') run.commands.push(present(orderFor(part)))
  else want(part)
}

/** A part can work only while all above it hold a slot, so they ask for theirs too. */
export function want(part: Part): void {
  for (let current: Part | undefined = part; current?.slot === 'none'; current = current.parent) {
    current.slot = 'wanted'
    if (!current.parent) return
    current.parent.queue ??= { parts: [], next: 0 }
    const { parts, next } = current.parent.queue
    let [low, high] = [next, parts.length]
    while (low < high) {
      const middle = (low + high) >> 1
      if ((parts[middle]?.order ?? 0) < current.order) low = middle + 1
      else high = middle
    }
    parts.splice(low, 0, current)
  }
}

function nextInLine(run: Run, parent: Part): Part | undefined {
  const { queue } = parent
  while (queue && queue.next < queue.parts.length) {
    const part = queue.parts[queue.next++]
    if (part?.slot === 'wanted') return part
  }
  parent.queue = undefined
  return parent.kind === 'work' && parent.phase === 'listing' ? nextItem(run, parent) : undefined
}

function nextItem(run: Run, step: Work): Work | undefined {
  const { items, count, failed } = present(step.list)
  if (failed || items.length === count) return undefined
  const item = new Work(step.frame, step.node, step, `${step.path}[${items.length}]`, items.length)
  item.phase = 'ready'
  item.round = step.round
  items.push(item)
  run.parts.set(item.path, item)
  return item
}

/** The run's clock stands still while the run waits, and while no process drives it. */
export function workedBy(run: Run, part: Part, now = run.now): number {
  return part.worked + (part.slot === 'held' && !part.isQueued ? now - run.idle - part.workingSince : 0)
}

export function setQueued(run: Run, part: Part, isQueued: boolean): void {
  part.worked = workedBy(run, part)
  part.workingSince = run.now - run.idle
  part.isQueued = isQueued
}

export function take(run: Run, part: Part): void {
  part.slot = 'held'
  part.workingSince = run.now - run.idle
  if (part.parent) part.parent.slotsTaken += 1
  if (limitsOf(part)?.time !== undefined || (part.kind === 'work' && part.node.step.timeout !== undefined))
    run.timed.add(part)
  const order = orderFor(part)
  if (order) run.commands.push(order)
  handOut(run, part)
}

export function handOut(run: Run, parent: Part): void {
  while (parent.slotsTaken < parent.slots) {
    const part = nextInLine(run, parent)
    if (!part) return
    take(run, part)
  }
}

export function giveBack(run: Run, part: Part): void {
  if (part.slot === 'held') {
    part.worked = workedBy(run, part)
    if (part.parent) part.parent.slotsTaken -= 1
    run.timed.delete(part)
  }
  part.slot = 'none'
  part.isQueued = false
}
