import { formatDuration } from '../duration.ts'
import { timestamp } from '../moment.ts'
import { isObject } from '../value.ts'
import { counted, excerpt } from '../wording.ts'
import { advance, startRun } from './advance.ts'
import { type ActionLog, actionText, noteAction } from './changes.ts'
import type { EventOf, Note, RunEvent } from './events.ts'
import { WHY_LEFT_OUT } from './groups.ts'
import type { Run } from './state.ts'
import { formatSpent } from './usage.ts'

export interface LogEntry {
  at: number
  /** The path of the step or item. */
  step: string | null
  type: RunEvent['type'] | Note['kind']
  message: string
  /** The title of the task that was opened. */
  question?: string
  /** It says only that a tool has given its result. */
  isToolSuccess?: true
}

/** A journal as far as it has been read: the run that it makes, and its events in words. */
export interface RunLog {
  run: Run
  log: LogEntry[]
  /** Those of the log, such as a `warn` rule's. */
  warnings: LogEntry[]
  actions: ActionLog
  length: number
}

/** The reading of a run that has only its first event. */
export function beginLog(run: Run): RunLog {
  const reading: RunLog = { run, log: [], warnings: [], actions: { all: new Set(), open: new Map() }, length: 0 }
  logEvent(reading, run.start)
  return reading
}

/** Folds further events into a reading, in place. */
export function readOn(reading: RunLog | undefined, events: readonly RunEvent[]): RunLog | undefined {
  let current = reading
  for (const event of events) {
    if (event.type === 'run.started') current = beginLog(startRun(event))
    else if (current) {
      advance(current.run, event)
      logEvent(current, event)
    }
    if (current && event.type === 'recorded' && event.usage) {
      const { modelCalls } = current.run
      const calls = modelCalls.get(event.path) ?? []
      calls.push(event)
      modelCalls.set(event.path, calls)
    }
  }
  return current
}

/** Adds the event that the reading's run has just been advanced by. */
export function logEvent(reading: RunLog, event: RunEvent): void {
  reading.length += 1
  noteAction(reading.actions, reading.run, event)
  const entry = logEntry(reading.run, event)
  if (entry) add(reading, entry)
  if (entry && event.type === 'task.answered' && event.from)
    add(reading, { ...entry, type: 'notice', message: `The answer "${event.values.action}" came from ${event.from}.` })
  const decided = event.type === 'link.decided' ? reading.run.nodes.get(event.path) : undefined
  if (decided?.kind === 'step' && decided.warning)
    add(reading, { at: event.at, step: decided.path, type: 'warning', message: decided.warning })
}

function add({ log, warnings }: RunLog, entry: LogEntry): void {
  log.push(entry)
  if (entry.type === 'warning') warnings.push(entry)
}

function logEntry(run: Run, event: RunEvent): LogEntry | undefined {
  const message = describe(run, event)
  const type = (event.type === 'recorded' && event.note?.kind) || event.type
  if (!message) return undefined
  // The part's own path, so that a long log does not hold a copy of it for each event.
  const step = 'path' in event && run.nodes.get(event.path)?.path
  const entry: LogEntry = { at: event.at, step: step || null, type, message }
  if (event.type === 'task.opened') entry.question = questionOf(event)
  if (event.type === 'recorded' && isToolSuccess(run, event)) entry.isToolSuccess = true
  return entry
}

const questionOf = ({ task }: EventOf<'task.opened'>): string => excerpt(task.title, 200)

/** The note `x:result` follows the record `x`, which holds what the tool gave. */
function isToolSuccess(run: Run, { path, name, note }: EventOf<'recorded'>): boolean {
  if (note?.kind !== 'tool' || !name.endsWith(':result')) return false
  const result = run.nodes.get(path)?.records?.get(name.slice(0, name.lastIndexOf(':')))
  return isObject(result) && !result.isError
}

function describe(run: Run, event: RunEvent): string | undefined {
  switch (event.type) {
    case 'run.started':
      return `Started /${event.workflow}${event.subjectFault ? `. Its "subject" could not be used. ${event.subjectFault}` : ''}`
    case 'run.waiting':
      return 'Waiting'
    case 'run.resumed':
      return run.callsLost > 0
        ? `Taken up again. The cost of ${counted(run.callsLost, 'model call')} that had been cut off is not known`
        : 'Taken up again'
    case 'run.held':
      return event.task.kind === 'changed' ? 'The workflow has changed since this run started' : event.task.title
    case 'run.released':
      if (event.begins && run.start.cluster) return 'A runner has begun it'
      return event.asStarted ? 'Going on with the workflow as it was' : 'No longer held'
    case 'run.ended':
    case 'call.ended':
      return event.error ? `Ended as ${event.status}. ${event.error}` : `Ended as ${event.status}`
    case 'workflow.approved':
      return 'Cleared to start'
    case 'step.started':
      return 'Started'
    case 'step.listed':
      return `Started on ${counted(event.count, 'item')}`
    case 'step.passed':
      return 'Skipped, since its skip_if holds'
    case 'step.done':
      if (event.leftOut) return `Left out, since ${WHY_LEFT_OUT[event.leftOut]}`
      return `Done in ${formatDuration(event.at - (run.nodes.get(event.path)?.started ?? event.at))}`
    case 'step.reused':
      return event.standIn === 'pinned' ? 'Gave its pinned output' : `Reused from run ${run.start.reuses?.run}`
    case 'change.held':
      return `Not done in a trial: ${actionText(event)}`
    case 'change.begun':
    case 'change.ended':
    case 'file.noted':
    case 'reading.noted':
    case 'items.traced':
    case 'step.omitted':
    case 'model.called':
    case 'model.queued':
      return undefined
    case 'step.failed':
      return `Failed: ${event.error}`
    case 'try.failed':
      return `Trying again in ${formatDuration(Math.max(0, event.retryAt - event.at))}: ${event.error}`
    case 'try.started':
      return 'Started again'
    case 'link.decided': {
      const runNode = run.nodes.get(event.path)
      const to = runNode?.kind === 'step' && runNode.frame.graph.workflow.edges[event.link]?.to
      return `The link to ${to} is ${event.taken ? 'taken' : 'not taken'}: ${event.why}`
    }
    case 'recorded':
      if (!event.usage || event.note) return event.note?.message
      if (isObject(event.value) && isObject(event.value.fault)) return `The call failed: ${event.value.fault.message}`
      return `${event.model}: ${counted(event.usage.input, 'token')} in, ${event.usage.output.toLocaleString('en')} out, cost ${formatSpent(event.usage)}`
    case 'task.opened':
      return `Asked: ${questionOf(event)}`
    case 'task.answered':
      return `Answered: ${event.values.action}`
    case 'timer.set':
      return `Waiting until ${timestamp(event.wakeAt)}`
    case 'timer.fired':
      return 'The time has come'
    case 'call.started':
      return `Called /${event.workflow}`
    case 'call.resumed':
      return 'Its workflow goes on from where it broke off'
  }
}
