import { type Cause, Refusal, StepwellError } from '../errors.ts'
import type { Json, JsonObject } from '../value.ts'
import { TryLater } from './context.ts'
import type { EventOf } from './events.ts'
import type { Usage } from './usage.ts'

// These shapes are stored in users' databases: add to them, but never change what is here.

/** `content` is text, or a list of parts in the AI SDK's form. */
export type Message = { role: 'user' | 'assistant' | 'tool'; content: string | JsonObject[] }
export type ToolSpec = { name: string; description: string; parameters: JsonObject }
export type ToolCall = { id: string; name: string; input: Json }

/** All of a prompt but its own messages. */
export type PromptHead = {
  system: string
  tools: ToolSpec[]
  /** What the provider is to hold the reply to. */
  schema: JsonObject | null
  /** What was said in earlier runs, as far as it fits. It comes before the messages, and no saved test holds it. */
  recalled?: Message[]
}

export type Fault = {
  /** `busy` may pass by itself, `unfit` is a request that the provider cannot take, and `refused` will not pass. */
  kind: 'busy' | 'unfit' | 'refused' | 'failed'
  message: string
  retryAt?: number
  cause?: Cause
  /** A rate limit that other calls had a part in, which uses up none of this call's tries. */
  isWaitedOut?: true
}

export type Reply = {
  text: string
  /** What the model thought first. It is only ever shown. */
  reasoning?: string
  /** The provider's reason for stopping, and null if it never gave one. */
  ending: string | null
  toolCalls?: ToolCall[]
  /** Beside tool calls, the reply as the provider wants it back, with its signatures. */
  parts?: JsonObject[]
  fault?: Fault
  /** A secret was taken out of its text, for a guardrail. */
  redacted?: true
}

/** A call keeps only what its prompt adds to that of the call it `follows`, so a long turn is stored once. */
export type CallRecord = Reply & {
  label: string
  follows: string | null
  head: PromptHead | null
  added: Message[]
  /** Beside a user's message, the lines of the prompt so far that Stepwell itself wrote. The rest is the user's. */
  stock?: string[]
  /** Whether its text came before tool calls, and was shown as it was written. */
  isRemark?: true
}

/** Sets a remark apart from what is streamed after it. */
export const AFTER_REMARK = '\n\n'

/** Among a run's streams, the key of a step's reasoning. That of its text is its path. */
export function reasoningKey(path: string): string {
  return `${path} reasoning`
}

/** The key of how far a step has got with long work. */
export function progressKey(path: string): string {
  return `${path} progress`
}

/** Begins the name of a call to an embedding model. */
export const EMBEDDING_CALL = 'embedding'

export interface ShownCall {
  model: string
  label: string
  prompt: string
  reply: string
  usage: Usage
}

/** By what providers call a reply that the model itself ended. */
export function isWholeEnding(ending: string | null): boolean {
  return /^(stop|(tool|function).?(call|use)|eos|end|complete)/i.test(ending ?? '')
}

export function errorOf({ kind, message, retryAt = 0, cause }: Fault): Error {
  if (kind === 'busy') return new TryLater(message, retryAt - Date.now(), cause)
  return kind === 'failed' ? new StepwellError(message, cause) : new Refusal(message, cause)
}

function partText(part: JsonObject): string {
  if (part.type === 'tool-call') return `Calls ${part.toolName} with ${JSON.stringify(part.input)}`
  if (part.type === 'tool-result') return `From ${part.toolName}:\n${(part.output as JsonObject).value}`
  return typeof part.text === 'string' ? part.text : JSON.stringify(part)
}

function headText({ system, tools, schema, recalled = [] }: PromptHead): string {
  const sections = [`[system]\n${system}`]
  if (tools.length > 0) sections.push(`[tools]\n${tools.map((tool) => JSON.stringify(tool)).join('\n')}`)
  if (schema) sections.push(`[schema of the reply]\n${JSON.stringify(schema)}`)
  return sections.join('\n\n') + recalled.map(messageText).join('')
}

function messageText({ role, content }: Message): string {
  return `\n\n[${role}]\n${typeof content === 'string' ? content : content.map(partText).join('\n\n')}`
}

function replyText({ text, reasoning, toolCalls = [], fault }: Reply): string {
  const calls = toolCalls.map(({ name, input }) => partText({ type: 'tool-call', toolName: name, input }))
  return [reasoning && `[reasoning]\n${reasoning}\n\n[reply]`, text, ...calls, fault && `[failed]\n${fault.message}`]
    .filter(Boolean)
    .join('\n\n')
}

/** One step's calls, with each prompt put together again. */
export function showCalls(events: readonly EventOf<'recorded'>[]): ShownCall[] {
  // A later try uses the same names, and takes the place of the earlier one here.
  const prompts = new Map<string, { head: string; messages: string }>()
  return events.flatMap(({ name, value, model, usage }) => {
    if (!model || !usage) return []
    const call = value as CallRecord
    const before = call.follows ? prompts.get(call.follows) : undefined
    const head = call.head ? headText(call.head) : (before?.head ?? '')
    const messages = (before?.messages ?? '') + call.added.map(messageText).join('')
    prompts.set(name.slice(name.indexOf(':') + 1), { head, messages })
    return { model, label: call.label, prompt: head + messages, reply: replyText(call), usage }
  })
}
