import { present } from '../errors.ts'
import type { Json } from '../value.ts'
import { formatCost } from '../wording.ts'
import { breakOff, closeFrame, endWait, fail, failedAs, halt, interrupt, omit, route, succeed } from './endings.ts'
import type { EventOf, Outcome, RunEvent } from './events.ts'
import { applyFileNote } from './files.ts'
import { incomingOf, limitsOf, lineOf } from './queries.ts'
import { reopen } from './reopen.ts'
import { noteVerdict } from './routing.ts'
import { enter, giveBack, handOut, orderFor, setQueued, take, workedBy } from './slots.ts'
import { openFrame } from './spread.ts'
import { type Command, Frame, type Order, type Part, type Run, type Wait, type Work } from './state.ts'
import { addUsage, knownCost, UNKNOWN_USAGE } from './usage.ts'

// The scheduler. It knows no clock and does no I/O, so folding a journal always gives the same run.

const ITEMS_AT_ONCE = 4

export function startRun(start: EventOf<'run.started'>): Run {
  const root = new Frame(start, start, '')
  root.files = start.files && new Map(Object.entries(start.files))
  const run: Run = {
    start,
    status: 'running',
    root,
    parts: new Map(),
    waiting: new Set(),
    timed: new Set(),
    now: start.at,
    idle: 0,
    held: undefined,
    asStarted: false,
    modelCalls: new Map(),
    calling: new Map(),
    callsLost: 0,
    replacedBy: new Map(),
    commands: [],
  }
  beginFrame(run, root)
  rebalance(run, root)
  return run
}

/** Updates the run in place, and returns what to do next. */
export function advance(run: Run, event: RunEvent): Command[] {
  if (event.type === 'run.resumed') run.idle += event.at - run.now
  run.now = event.at
  run.commands = []
  rebalance(run, apply(run, event))
  return run.commands
}

export function replay(events: Iterable<RunEvent>): Run {
  let run: Run | undefined
  for (const event of events) {
    if (event.type === 'run.started') run = startRun(event)
    else advance(present(run, 'The start of the run'), event)
  }
  return present(run, 'The start of the run')
}

/** What was asked for and has not been answered: where a run that is new or was cut off goes on. */
export function outstanding(run: Run): Order[] {
  return [...run.parts.values()].flatMap((part) => (part.slot === 'held' && orderFor(part)) || [])
}

function beginFrame(run: Run, frame: Frame): void {
  run.parts.set(frame.path, frame)
  if (frame.graph.workflow.requires_approval || frame.graph.checkedAhead.length > 0) enter(run, frame, 'approving')
  else openFrame(run, frame)
}

/** Returns the lowest part of the tree that the event touched. */
function apply(run: Run, event: RunEvent): Part {
  if (!('path' in event)) {
    applyToRun(run, event)
    return run.root
  }
  const part = present(run.parts.get(event.path), `The part ${event.path}`)
  switch (event.type) {
    case 'recorded':
      record(part, event.name, event.value)
      if (event.usage) charge(run, part, event)
      return part
    case 'model.called':
      run.calling.set(part, event.model)
      return part
    case 'model.queued':
      setQueued(run, part, event.isQueued)
      return part
    case 'file.noted':
      applyFileNote(run, part as Work, event)
      return part
    case 'task.opened':
      return block(run, part, { name: event.name, task: event.task, wakeAt: event.task.deadline })
    case 'timer.set':
      return block(run, part, { name: event.name, wakeAt: event.wakeAt })
    case 'task.answered':
      return wake(run, part, event.values)
    case 'timer.fired':
      return wake(run, part, null)
    case 'workflow.approved':
      openFrame(run, part as Frame)
      return part
    case 'call.ended': {
      const outcome = endFrame(run, part as Frame, event)
      return wake(run, present(part.parent), outcome)
    }
    default:
      return applyToWork(run, part as Work, event) ?? part
  }
}

function applyToRun(run: Run, event: Exclude<RunEvent, { path: string }>): void {
  if (event.type === 'run.resumed' || event.type === 'run.ended') loseCalls(run)
  if (event.type === 'run.waiting') run.status = 'waiting'
  else if (event.type === 'run.resumed') run.status = 'running'
  else if (event.type === 'run.held') run.held = event.task
  else {
    if (run.held) run.commands.push({ type: 'withdraw', task: run.held })
    run.held = undefined
    if (event.type === 'run.released') run.asStarted ||= event.asStarted
    if (event.type === 'run.ended') run.status = endFrame(run, run.root, event).status
  }
}

/** The calls that a process left under way may have been charged for, and those that it left waiting wait no more. */
function loseCalls(run: Run): void {
  run.callsLost = run.calling.size
  for (const [part, model] of run.calling) charge(run, part, { model, usage: UNKNOWN_USAGE })
  for (const part of run.timed) setQueued(run, part, false)
}

function applyToWork(run: Run, work: Work, event: RunEvent): Frame | undefined {
  work.started ??= event.at
  switch (event.type) {
    case 'step.started':
      work.settings = event.settings
      work.input = event.input
      work.secrets = event.secrets
      work.isRedacted = event.redacted ?? false
      beginTry(run, work)
      break
    case 'try.started':
      beginTry(run, work)
      break
    case 'try.failed':
      interrupt(run, work)
      work.error = event.error
      work.retryAt = event.retryAt
      if (event.keeps) handOn(work, event.keeps)
      enter(run, work, 'retrying')
      break
    case 'step.listed':
      work.attempts = 1
      work.list = {
        values: event.items,
        count: event.count,
        lead: event.lead,
        items: [],
        settled: 0,
        characters: 0,
        failed: undefined,
      }
      work.slots = work.node.step.concurrency ?? ITEMS_AT_ONCE
      if (event.count === 0) enter(run, work, 'collecting')
      else work.phase = 'listing'
      break
    case 'step.passed':
      work.passed = true
      succeed(run, work, incomingOf(work))
      break
    case 'step.done':
      succeed(run, work, event.output, event.ends)
      break
    case 'step.reused':
      work.standIn = event.standIn
      work.settings = event.settings
      work.input = event.input
      if (event.output) succeed(run, work, event.output, event.ends)
      else fail(run, work, event.error ?? '')
      break
    case 'step.omitted':
      omit(run, work)
      break
    case 'step.failed':
      work.attempts ||= 1
      if (event.keeps) handOn(work, event.keeps)
      if (event.retryAt !== undefined) breakOff(work, event.retryAt)
      fail(run, work, event.error)
      break
    case 'link.decided':
      if (event.limit === 'reached') work.frame.looksAtLimit = new Set(work.frame.looksAtLimit).add(event.link)
      if (event.limit === 'passed') work.ranOut = work.node.tests[work.tested]
      noteVerdict(work, event.link, { taken: event.taken, why: event.why })
      route(run, work)
      break
    case 'call.started': {
      work.calls ??= []
      const path = `${work.path}${work.calls.length > 0 ? `#${work.calls.length + 1}` : ''}/`
      const frame = new Frame(run.start, event, path, work)
      work.calls.push(frame)
      work.phase = 'calling'
      work.wait = { name: event.name }
      beginFrame(run, frame)
      return frame
    }
    case 'call.resumed': {
      const frame = present(work.calls?.at(-1))
      work.phase = 'calling'
      work.wait = { name: event.name }
      if (!reopen(run, frame)) beginFrame(run, frame)
      return frame
    }
  }
  return undefined
}

function beginTry(run: Run, work: Work): void {
  work.attempts += 1
  work.tryFrom = workedBy(run, work)
  enter(run, work, 'running')
}

/** A record's name begins with the number of its try. */
function handOn(work: Work, last: string): void {
  const thisTry = `${work.attempts}:`
  for (const [name, value] of [...(work.records ?? [])]) {
    if (name.startsWith(thisTry)) record(work, `${work.attempts + 1}:${name.slice(thisTry.length)}`, value)
    if (name === last) return
  }
}

function endFrame(run: Run, frame: Frame, { status, output, error }: Outcome): Outcome {
  // Its time limit has ended it, or its `result`, where no step's failure has.
  if (frame.phase === 'open' || (frame.phase === 'concluding' && !frame.outcome && !frame.failure))
    frame.halted = { status, output, error }
  interrupt(run, frame)
  closeFrame(run, frame, { status, output, error })
  return { status, output, error }
}

function record(part: Part, name: string, value: Json): void {
  part.records ??= new Map()
  part.records.set(name, value)
}

function block(run: Run, part: Part, wait: Wait): Part {
  part.phase = 'blocked'
  part.wait = wait
  run.waiting.add(part)
  return part
}

function wake(run: Run, part: Part, result: Json): Part {
  record(part, present(part.wait, 'The wait').name, result)
  endWait(run, part)
  if (part.kind === 'frame') enter(run, part, 'approving')
  else enter(run, part, 'running')
  return part
}

function charge(run: Run, part: Part, { usage, model }: Pick<EventOf<'recorded'>, 'usage' | 'model'>): void {
  run.calling.delete(part)
  let overspent: Part | undefined
  for (const above of lineOf(part)) {
    above.usage = addUsage(above.usage, present(usage))
    if (above.kind === 'work' && model && !above.models?.includes(model))
      above.models = [...(above.models ?? []), model]
    if (knownCost(above.usage) > (limitsOf(above)?.cost ?? Number.POSITIVE_INFINITY)) overspent = above
  }
  // The calls that a limit cuts off are charged afterwards, and must not trip it again.
  if (!overspent || !usage?.cost_usd) return
  const excess = `spent ${formatCost(knownCost(overspent.usage))}, which is past its cost limit of ${formatCost(limitsOf(overspent)?.cost ?? 0)}.`
  if (overspent.kind === 'work') fail(run, overspent, `It ${excess}`)
  else halt(run, overspent, failedAs('failed', `By step "${part.path}" the workflow had ${excess}`))
}

/** From the bottom up, so that a part between two of its children's turns keeps its slot. */
function rebalance(run: Run, lowest: Part): void {
  for (let part: Part | undefined = lowest; part; part = part.parent) {
    if (part.slot === 'wanted' && !part.parent) take(run, part)
    if (part.slot !== 'held') continue
    handOut(run, part)
    if (part.slotsTaken > 0 || orderFor(part)) continue
    // After an item has failed, those at work may finish, since they are being paid for. Those that wait may not.
    if (part.kind === 'work' && part.list?.failed) {
      breakOff(part)
      fail(run, part, `Item ${part.list.failed.order + 1}: ${part.list.failed.error}`)
    } else giveBack(run, part)
  }
}
