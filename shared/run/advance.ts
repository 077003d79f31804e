import { fromStored, present } from '../errors.ts'
import type { Json } from '../value.ts'
import { formatCost } from '../wording.ts'
import { breakOff, closeFrame, endWait, fail, failedAs, halt, interrupt, omit, route, succeed } from './endings.ts'
import type { EventOf, Outcome, RunEvent } from './events.ts'
import { failureOfItem } from './failures.ts'
import { applyFileNote } from './files.ts'
import { noteFlaws } from './flaws.ts'
import { incomingOf, limitsOf, withAncestors } from './queries.ts'
import { reopen, runMembers } from './reopen.ts'
import { noteVerdict } from './routing.ts'
import { enter, giveBack, handOut, orderFor, setQueued, take, workedBy } from './slots.ts'
import { openFrame } from './spread.ts'
import { type Command, Frame, type Order, type Run, type RunNode, type StepRun, type Wait } from './state.ts'
import { addUsage, knownCost, UNKNOWN_USAGE } from './usage.ts'
import { noteRemembered } from './workflow-state.ts'

// The scheduler. It knows no clock and does no I/O, so folding a journal always gives the same run.

const ITEMS_AT_ONCE = 4

export function startRun(start: EventOf<'run.started'>): Run {
  const root = new Frame(start, start, '')
  root.files = start.files && new Map(Object.entries(start.files))
  const run: Run = {
    start,
    status: 'running',
    root,
    nodes: new Map(),
    waiting: new Set(),
    timed: new Set(),
    now: start.at,
    idle: 0,
    held: undefined,
    asStarted: false,
    awaitsBudget: start.overBudget !== undefined,
    flaws: { items: new Map(), warnings: 0, firstWarning: undefined },
    modelCalls: new Map(),
    calling: new Map(),
    callsLost: 0,
    replacedBy: new Map(),
    lastStarts: new Map(),
    remembered: new Map(),
    hasLeftItems: false,
    reading: [...(start.reading ?? [])],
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
  const touched = apply(run, event)
  if (touched.kind === 'step') noteFlaws(run, touched, event)
  rebalance(run, touched)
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
  return [...run.nodes.values()].flatMap((runNode) => (runNode.slot === 'held' && orderFor(runNode)) || [])
}

function beginFrame(run: Run, frame: Frame): void {
  run.nodes.set(frame.path, frame)
  if (frame.graph.workflow.requires_approval || frame.graph.preflightSteps.length > 0) enter(run, frame, 'approving')
  else openFrame(run, frame)
}

/** Returns the lowest part of the tree that the event touched. */
function apply(run: Run, event: RunEvent): RunNode {
  if (!('path' in event)) {
    applyToRun(run, event)
    return run.root
  }
  const runNode = present(run.nodes.get(event.path), `The part ${event.path}`)
  switch (event.type) {
    case 'recorded':
      record(runNode, event.name, event.value)
      if (event.usage) charge(run, runNode, event)
      return runNode
    case 'model.called':
      run.calling.set(runNode, event.model)
      return runNode
    case 'model.queued':
      setQueued(run, runNode, event.isQueued)
      return runNode
    case 'file.noted':
      applyFileNote(run, runNode as StepRun, event)
      return runNode
    case 'reading.noted':
      run.reading.push(event.operation)
      return runNode
    case 'change.held':
      if (runNode.kind === 'step') runNode.isHeldBack = true
      return runNode
    case 'change.begun':
    case 'change.ended':
      return runNode
    case 'task.opened':
      return block(run, runNode, { name: event.name, task: event.task, wakeAt: event.task.deadline })
    case 'timer.set':
      return block(run, runNode, { name: event.name, wakeAt: event.wakeAt })
    case 'task.answered':
      return wake(run, runNode, event.values)
    case 'timer.fired':
      return wake(run, runNode, null)
    case 'workflow.approved':
      openFrame(run, runNode as Frame)
      return runNode
    case 'call.ended': {
      const outcome = endFrame(run, runNode as Frame, event)
      return wake(run, present(runNode.parent), outcome)
    }
    default:
      return applyToStepRun(run, runNode as StepRun, event) ?? runNode
  }
}

function applyToRun(run: Run, event: Exclude<RunEvent, { path: string }>): void {
  if (event.type === 'run.resumed' || event.type === 'run.ended') loseCalls(run)
  if (event.type === 'run.waiting') run.status = 'waiting'
  else if (event.type === 'run.resumed') run.status = 'running'
  else if (event.type === 'run.held') run.held = event.task
  else {
    if (run.held) run.commands.push({ type: 'withdraw', task: run.held })
    if (run.held?.kind === 'budget') run.awaitsBudget = false
    run.held = undefined
    if (event.type === 'run.released') run.asStarted ||= event.asStarted
    if (event.type === 'run.released' && event.begins) run.start = { ...run.start, ...event.begins }
    if (event.type === 'run.ended') run.status = endFrame(run, run.root, event).status
  }
}

/** The calls that a process left under way may have been charged for, and those that it left waiting wait no more. */
function loseCalls(run: Run): void {
  run.callsLost = run.calling.size
  for (const [runNode, model] of run.calling) charge(run, runNode, { model, usage: UNKNOWN_USAGE })
  for (const runNode of run.timed) setQueued(run, runNode, false)
}

function applyToStepRun(run: Run, stepRun: StepRun, event: RunEvent): Frame | undefined {
  stepRun.started ??= event.at
  switch (event.type) {
    case 'step.started':
      stepRun.settings = event.settings
      stepRun.input = event.input
      stepRun.secrets = event.secrets
      stepRun.isRedacted = event.redacted ?? false
      return beginTry(run, stepRun)
    case 'try.started':
      return beginTry(run, stepRun)
    case 'try.failed':
      interrupt(run, stepRun)
      stepRun.failure = { step: stepRun.path, ...fromStored(event) }
      stepRun.retryAt = event.retryAt
      if (event.keeps) handOn(stepRun, event.keeps)
      enter(run, stepRun, 'retrying')
      break
    case 'step.listed':
      stepRun.attempts = 1
      stepRun.list = {
        values: event.items,
        count: event.count,
        lead: event.lead,
        shares: event.shares,
        items: [],
        settled: 0,
        characters: 0,
        failed: undefined,
      }
      stepRun.slots = stepRun.node.step.concurrency ?? ITEMS_AT_ONCE
      if (event.count === 0) enter(run, stepRun, 'collecting')
      else stepRun.phase = 'listing'
      break
    case 'step.passed':
      stepRun.passed = true
      succeed(run, stepRun, incomingOf(stepRun))
      break
    case 'items.traced':
      stepRun.keys = event.keys
      run.hasLeftItems ||= event.leavesSome === true
      break
    case 'step.done':
      noteRemembered(run, stepRun)
      stepRun.leftOut = event.leftOut
      succeed(run, stepRun, event.output, event.ends)
      break
    case 'step.reused':
      stepRun.standIn = event.standIn
      stepRun.settings = event.settings
      stepRun.input = event.input
      stepRun.keys = event.keys
      if (event.output) noteRemembered(run, stepRun)
      if (event.output) succeed(run, stepRun, event.output, event.ends)
      else fail(run, stepRun, fromStored({ error: '', ...event }))
      break
    case 'step.omitted':
      omit(run, stepRun)
      break
    case 'step.failed':
      stepRun.attempts ||= 1
      if (event.keeps) handOn(stepRun, event.keeps)
      if (event.retryAt !== undefined) breakOff(stepRun, event.retryAt)
      fail(run, stepRun, fromStored(event))
      break
    case 'link.decided':
      if (event.limit === 'reached') stepRun.frame.looksAtLimit = new Set(stepRun.frame.looksAtLimit).add(event.link)
      if (event.limit === 'passed') stepRun.ranOut = stepRun.node.tests[stepRun.tested]
      noteVerdict(stepRun, event.link, { taken: event.taken, why: event.why })
      route(run, stepRun)
      break
    case 'call.started': {
      stepRun.calls ??= []
      const path = `${stepRun.path}${stepRun.calls.length > 0 ? `#${stepRun.calls.length + 1}` : ''}/`
      const frame = new Frame(run.start, event, path, stepRun)
      stepRun.calls.push(frame)
      stepRun.phase = 'calling'
      stepRun.wait = { name: event.name }
      beginFrame(run, frame)
      return frame
    }
    case 'call.resumed': {
      const frame = present(stepRun.calls?.at(-1))
      stepRun.phase = 'calling'
      stepRun.wait = { name: event.name }
      if (!reopen(run, frame)) beginFrame(run, frame)
      return frame
    }
  }
  return undefined
}

function beginTry(run: Run, stepRun: StepRun): Frame | undefined {
  stepRun.attempts += 1
  stepRun.tryFrom = workedBy(run, stepRun)
  if (stepRun.node.step.rate) run.lastStarts.set(stepRun.node, run.now)
  if (stepRun.node.members) return runMembers(run, stepRun)
  enter(run, stepRun, 'running')
  return undefined
}

/** A record's name begins with the number of its try. */
function handOn(stepRun: StepRun, last: string): void {
  const thisTry = `${stepRun.attempts}:`
  for (const [name, value] of [...(stepRun.records ?? [])]) {
    if (name.startsWith(thisTry)) record(stepRun, `${stepRun.attempts + 1}:${name.slice(thisTry.length)}`, value)
    if (name === last) return
  }
}

function endFrame(run: Run, frame: Frame, { status, output, error, cause }: Outcome): Outcome {
  const outcome = { status, output, error, ...(cause && { cause }) }
  // Its time limit has ended it, or its `result`, where no step's failure has.
  if (frame.phase === 'open' || (frame.phase === 'concluding' && !frame.outcome && !frame.failure))
    frame.halted = outcome
  interrupt(run, frame)
  closeFrame(run, frame, outcome)
  return outcome
}

function record(runNode: RunNode, name: string, value: Json): void {
  runNode.records ??= new Map()
  runNode.records.set(name, value)
}

function block(run: Run, runNode: RunNode, wait: Wait): RunNode {
  runNode.phase = 'blocked'
  runNode.wait = wait
  run.waiting.add(runNode)
  return runNode
}

function wake(run: Run, runNode: RunNode, result: Json): RunNode {
  record(runNode, present(runNode.wait, 'The wait').name, result)
  endWait(run, runNode)
  if (runNode.kind === 'frame') enter(run, runNode, 'approving')
  else enter(run, runNode, 'running')
  return runNode
}

function charge(run: Run, runNode: RunNode, { usage, model }: Pick<EventOf<'recorded'>, 'usage' | 'model'>): void {
  run.calling.delete(runNode)
  let overspent: RunNode | undefined
  for (const above of withAncestors(runNode)) {
    above.usage = addUsage(above.usage, present(usage))
    if (above.kind === 'step' && model && !above.models?.includes(model))
      above.models = [...(above.models ?? []), model]
    if (knownCost(above.usage) > (limitsOf(above)?.cost ?? Number.POSITIVE_INFINITY)) overspent = above
  }
  // The calls that a limit cuts off are charged afterwards, and must not trip it again.
  if (!overspent || !usage?.cost_usd) return
  const excess = `spent ${formatCost(knownCost(overspent.usage))}, which is past its cost limit of ${formatCost(limitsOf(overspent)?.cost ?? 0)}.`
  const cause = { code: 'cost_limit_passed', details: {} } as const
  if (overspent.kind === 'step') fail(run, overspent, { ...cause, message: `It ${excess}` })
  else
    halt(
      run,
      overspent,
      failedAs('failed', { ...cause, message: `By step "${runNode.path}" the workflow had ${excess}` }),
    )
}

/** From the bottom up, so that a part between two of its children's turns keeps its slot. */
function rebalance(run: Run, lowest: RunNode): void {
  for (let runNode: RunNode | undefined = lowest; runNode; runNode = runNode.parent) {
    if (runNode.slot === 'wanted' && !runNode.parent) take(run, runNode)
    if (runNode.slot !== 'held') continue
    handOut(run, runNode)
    if (runNode.slotsTaken > 0 || orderFor(runNode)) continue
    // After an item has failed, those at work may finish, since they are being paid for. Those that wait may not.
    if (runNode.kind === 'step' && runNode.list?.failed) {
      breakOff(runNode)
      fail(run, runNode, failureOfItem(runNode.list.failed, present(runNode.list.failed.failure)))
    } else giveBack(run, runNode)
  }
}
