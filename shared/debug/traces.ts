import { mayChangeThings } from '../agents/tools.ts'
import { calledBy } from '../flow/graph/outline.ts'
import { replay } from '../run/advance.ts'
import type { EventOf, RunEvent } from '../run/events.ts'
import type { Exchange, ModelExchange, ScriptRun } from '../run/exchanges.ts'
import { type CallRecord, EMBEDDING_CALL, isWholeEnding, type ToolCall } from '../run/model-calls.ts'
import { earlierRounds } from '../run/receipt.ts'
import type { Frame, Run, StepRun } from '../run/state.ts'
import { changesOf } from '../steps/traits.ts'
import { isObject, type JsonObject, toText } from '../value.ts'
import { excerpt } from '../wording.ts'

/** The name of the record that has an item's own run. */
export const ELSEWHERE = 'elsewhere'

/** What the journal knows of a step, round or item, and the folded run has let go. */
export interface Trace {
  /** Set even where a link's condition then failed the step. */
  result: Pick<EventOf<'step.done'>, 'output' | 'ends'> | undefined
  /** Those of its last try, with what that took over from earlier ones. */
  exchanges: Exchange[]
  /** Each with the calls of its judge. */
  verdicts: EventOf<'link.decided'>[]
  /** What its agent's tools did, or what was done where it was reused from. */
  effects: string[]
  /** The call that the provider failed, if no later one has stood for it. */
  unanswered: Asked & { model?: string }
  /** How many things it began that are not safe to do twice, less those that surely came to nothing. */
  begun: number
  /** By the name of a conversation's first call in its last try, the whole reply, if that called no tool. */
  replies: Map<string, PaidReply>
  /** The run that an item's call was, on a cluster. */
  itemRun?: string
}

export type PaidReply = { model: string; value: CallRecord }

export interface TracedRun {
  run: Run
  traces: ReadonlyMap<string, Trace>
}

/** What one record leaves for the next. */
interface Tracing extends Trace {
  judging: Exchange[]
  /** By the name of a call that the provider failed, the first call of its conversation. */
  openings?: Map<string, [name: string, call: CallRecord]>
  toolCalls: ToolCall[]
  question: string | undefined
  /** How many of the exchanges another try would take over: those up to the last call of a tool. */
  kept: number
}

export type Asked = Pick<ModelExchange, 'system' | 'tools' | 'prompt' | 'stock'>

/** Earlier replies and tools' results are in the prompt too, but each is an exchange of its own. */
export function askedOf({ head, added = [], stock }: Partial<Pick<CallRecord, 'head' | 'added' | 'stock'>>): Asked {
  const said = added.flatMap(({ role, content }) => (role === 'user' ? toText(content) : []))
  return {
    ...(head && { system: head.system, tools: head.tools.map(({ name }) => name) }),
    ...(said.length > 0 && { prompt: said.join('\n\n') }),
    ...(stock && { stock }),
  }
}

/** A reply that came after the provider's failures is kept as if it had come at once. */
function noteReply(trace: Tracing, name: string, model: string, call: CallRecord): void {
  const [first, opening] = call.follows === null ? [name, call] : (trace.openings?.get(call.follows) ?? [])
  if (!first || !opening) return
  if (call.fault) trace.openings = (trace.openings ?? new Map()).set(name, [first, opening])
  else if (!call.toolCalls && isWholeEnding(call.ending) && call.text.trim() !== '') {
    const { label, follows, head, added, stock } = opening
    trace.replies.set(first, { model, value: { ...call, label, follows, head, added, ...(stock && { stock }) } })
  }
}

function noteModelCall(trace: Tracing, name: string, model: string, call: CallRecord): void {
  noteReply(trace, name, model, call)
  const asked = { model, ...trace.unanswered, ...askedOf(call) }
  trace.unanswered = call.fault ? { ...asked, model } : {}
  if (call.fault) return
  const { text: reply, toolCalls, ending, redacted } = call
  trace.toolCalls = toolCalls ?? trace.toolCalls
  ;(name.startsWith('link:') ? trace.judging : trace.exchanges).push({
    ...asked,
    model,
    reply,
    ...(toolCalls && { tool_calls: toolCalls.map(({ name, input }) => ({ name, arguments: input })) }),
    ...(!/^(stop|tool.calls)$/.test(ending ?? '') && { ending: ending ?? 'error' }),
    ...(redacted && { redacted }),
  })
}

function noteToolEffect({ toolCalls, effects }: Tracing, place: string | undefined): void {
  const call = toolCalls[Number(place)]
  const effect = call && mayChangeThings(call.name) && excerpt(`${call.name} ${JSON.stringify(call.input)}`, 120)
  if (effect && effects.at(-1) !== effect) effects.push(effect)
}

function noteRecord(trace: Tracing, { name: inTry, value, model }: EventOf<'recorded'>): void {
  const name = inTry.slice(inTry.indexOf(':') + 1)
  const place = /^tool:\d+:(\d+)$/.exec(name)?.[1]
  if (model) {
    // The reviewer gives permission, and embedding fills a cache. Neither is part of what a step does.
    const isEmbedding = name.split('/').at(-1)?.startsWith(`${EMBEDDING_CALL}:`)
    if (!name.startsWith('review:') && !isEmbedding) noteModelCall(trace, name, model, value as CallRecord)
  } else if (place !== undefined && isObject(value)) {
    const tool = trace.toolCalls[Number(place)]?.name ?? ''
    trace.exchanges.push({
      tool,
      result: toText(value.text ?? ''),
      ...(value.isError && { failed: true }),
      ...(value.redacted && { redacted: true }),
      ...(value.script && { script: value.script as ScriptRun }),
    })
    noteToolEffect(trace, place)
  } else if (name.startsWith('tools:')) {
    trace.exchanges.push({ server: name.slice('tools:'.length), offers: value as JsonObject[] })
  } else if (name === ELSEWHERE && typeof value === 'string') {
    trace.itemRun = value
  } else if (name === 'effects' && Array.isArray(value)) {
    // Of an item that was a run of its own.
    trace.effects.push(...value.map((effect) => excerpt(toText(effect), 120)))
  } else if (name.includes(':begun:')) {
    trace.begun += 1
    // Stop or a time-out may cut a tool off before it has a result.
    noteToolEffect(trace, /^tool:\d+:(\d+)\//.exec(name)?.[1])
  } else if (name.includes(':undone:')) trace.begun -= 1
}

function note(trace: Tracing, event: RunEvent): void {
  switch (event.type) {
    case 'recorded':
      noteRecord(trace, event)
      if (/^\d+:tool:/.test(event.name) && !event.model) trace.kept = trace.exchanges.length
      break
    case 'call.started':
      // The workflow may do things and never come to its end.
      noteToolEffect(trace, /^\d+:tool:\d+:(\d+)\//.exec(event.name)?.[1])
      break
    case 'try.failed':
    case 'step.failed':
      if (!event.keeps) trace.kept = 0
      break
    case 'try.started':
      trace.exchanges = trace.exchanges.slice(0, trace.kept)
      trace.unanswered = {}
      trace.replies.clear()
      trace.openings?.clear()
      break
    case 'task.opened':
      trace.question = event.name.endsWith(':gate') ? event.task.title : undefined
      break
    case 'task.answered':
      if (trace.question) trace.exchanges.push({ person: trace.question, answer: event.values })
      break
    case 'link.decided':
      trace.verdicts.push({ ...event, exchanges: event.exchanges ?? trace.judging.splice(0) })
      break
    case 'step.done':
      trace.result = event
      break
    case 'step.reused':
      trace.result = event.output && { output: event.output, ends: event.ends }
      trace.exchanges = event.exchanges ?? []
      trace.effects = event.effects ?? []
  }
}

export function traceRun(events: readonly RunEvent[]): TracedRun {
  const traces = new Map<string, Tracing>()
  for (const event of events) {
    if (!('path' in event)) continue
    const trace = traces.get(event.path) ?? {
      result: undefined,
      exchanges: [],
      verdicts: [],
      effects: [],
      replies: new Map(),
      begun: 0,
      judging: [],
      unanswered: {},
      toolCalls: [],
      question: undefined,
      kept: 0,
    }
    traces.set(event.path, trace)
    note(trace, event)
  }
  return { run: replay(events), traces }
}

/** The calls of its own, and then those of its links' judges. */
export function exchangesOf(trace: Trace | undefined): Exchange[] {
  return trace ? [...trace.exchanges, ...trace.verdicts.flatMap(({ exchanges = [] }) => exchanges)] : []
}

export function roundsOf(stepRun: StepRun): StepRun[] {
  return [...earlierRounds(stepRun), stepRun]
}

/** Those of a call or a group. A workflow that an agent ran as a tool is not among these: it is one of that agent's exchanges. */
export function calledFrames({ calls, node }: StepRun): Frame[] | undefined {
  return calledBy(node.step) === undefined && !node.members ? undefined : calls
}

/** Every round of every step, each followed by its items and the steps inside it. */
export function* stepRunsOf(frame: Frame): Generator<StepRun> {
  for (const step of frame.steps) for (const round of roundsOf(step)) yield* withInner(round)
}

export function* withInner(stepRun: StepRun): Generator<StepRun> {
  yield stepRun
  for (const item of stepRun.list?.items ?? []) yield* withInner(item)
  for (const frame of calledFrames(stepRun) ?? []) yield* stepRunsOf(frame)
}

/** What a step or item itself changed in the world, or began to. Reading is no change. */
export function effectsDone(stepRun: StepRun, { run, traces }: TracedRun): string[] {
  const trace = traces.get(stepRun.path)
  const { settings, node, standIn } = stepRun
  if (!trace || !settings || standIn || !(trace.result || trace.begun > 0)) return trace?.effects ?? []
  return [...trace.effects, ...changesOf({ type: node.step.type, settings }, run.reading)]
}
