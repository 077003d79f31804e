import {
  type ContentPart,
  jsonSchema,
  type ModelMessage,
  Output,
  experimental_streamLanguageModelCall as streamModelCall,
  type ToolSet,
} from 'ai'
import type { ModelCall } from '#shared/run/context.ts'
import type { Message, PromptHead, Reply, ToolCall } from '#shared/run/model-calls.ts'
import { NO_USAGE } from '#shared/run/usage.ts'
import { isObject, type Json, jsonOf } from '#shared/value.ts'
import { trustSystemCertificates } from '../connectors/certificates.ts'
import { withCurrentModels } from './catalog.ts'
import { cutPromptFault } from './cut-prompts.ts'
import { faultOf } from './faults.ts'
import { accessTo, type Model } from './models.ts'
import { patientFetch as fetch } from './patient-fetch.ts'
import { tokensIn, usageOf, usageOfCutOff } from './prices.ts'
import { providers } from './providers/registry.ts'
import { splitUnopened, ThinkingSplitter } from './thinking.ts'

export interface Prompt extends PromptHead {
  messages: Message[]
  temperature?: number
  maxTokens?: number
}

/** They have no `execute`, so the library only reports the calls. */
function toolSet({ tools }: Prompt): ToolSet | undefined {
  if (tools.length === 0) return undefined
  return Object.fromEntries(
    tools.map(({ name, description, parameters }) => [
      name,
      // Strict tools can have no optional arguments.
      { description, inputSchema: jsonSchema(parameters), strict: false },
    ]),
  )
}

interface Calling {
  signal: AbortSignal
  /** Awaited once nothing is left that could keep the request from going out. */
  begin?(): Promise<void>
  onText?(text: string): void
  onReasoning?(text: string): void
}

/** One call to a model. Once the request is made, a failure comes back as the reply's `fault`, to be recorded. */
export async function streamReply(
  model: Model,
  prompt: Prompt,
  { signal, begin, onText, onReasoning }: Calling,
): Promise<ModelCall<Reply>> {
  const { address, key } = await accessTo(model)
  if (!address.startsWith('http:')) trustSystemCertificates()
  const { provider, name, type } = model
  const client = await providers[type].connect({ provider, model: name, apiKey: key, baseURL: address, fetch })
  await begin?.()
  let [text, reasoning] = ['', '']
  function addReasoning(piece: string): void {
    reasoning += piece
    if (piece) onReasoning?.(piece)
  }
  const splitter = new ThinkingSplitter((piece) => {
    text += piece
    if (piece) onText?.(piece)
  }, addReasoning)
  function said(): Pick<Reply, 'text' | 'reasoning'> {
    const split = reasoning ? { text, reasoning } : splitUnopened(text)
    return { text: split.text, ...(split.reasoning.trim() && { reasoning: split.reasoning.trim() }) }
  }
  let content: readonly ContentPart<ToolSet>[] = []
  const written = new Map<string, string>()
  try {
    // `streamText` wraps this in a loop of its own, which is ours to run, and takes twice the time.
    const { stream } = await streamModelCall({
      model: client,
      instructions: prompt.system,
      messages: prompt.messages as ModelMessage[],
      tools: toolSet(prompt),
      output: prompt.schema ? Output.object({ schema: jsonSchema(prompt.schema) }) : undefined,
      temperature: prompt.temperature,
      maxOutputTokens: prompt.maxTokens,
      providerOptions: providers[model.type].callOptions,
      abortSignal: signal,
      onLanguageModelCallEnd(end) {
        content = end.content
      },
    })
    for await (const part of stream) {
      if (part.type === 'error') throw part.error
      if (part.type === 'text-delta') splitter.add(part.text)
      if (part.type === 'reasoning-delta') addReasoning(part.text)
      if (part.type === 'tool-input-delta') written.set(part.id, (written.get(part.id) ?? '') + part.delta)
      if (part.type !== 'model-call-end') continue

      // This is how DeepSeek says that it is overloaded.
      if (part.rawFinishReason === 'insufficient_system_resource') throw new Error('the provider is overloaded')
      splitter.end()
      const tokens = tokensIn(model, part.usage)
      const calls = callsIn(content.map((given) => withArguments(given, written)))
      const reply = reasoning + text + (calls.toolCalls ? JSON.stringify(calls.toolCalls) : '')
      const usage = await usageOf(model, tokens, prompt, reply)
      const ending = part.finishReason === 'other' ? (part.rawFinishReason ?? null) : part.finishReason
      // Some leave what was cached out of their count.
      const fault = cutPromptFault(model.reference, prompt, tokens.input + tokens.cached + (tokens.written ?? 0))
      return { value: { ...said(), ending, ...(fault ? { fault } : calls) }, model: model.reference, usage }
    }
    throw new Error('the stream ended early')
  } catch (error) {
    signal.throwIfAborted()
    const { fault, wasAccepted } = faultOf(error, model, key)
    // A provider that turns a call down before it has written anything charges nothing.
    const isTurnedDown = !wasAccepted || (fault.kind !== 'failed' && written.size === 0)
    let usage = isTurnedDown ? NO_USAGE : usageOfCutOff(model)
    if (reasoning || text) usage = await usageOf(model, NO_USAGE, prompt, reasoning + text)
    const told = await withCurrentModels(fault, model, signal)
    return { value: { ...said(), ending: null, fault: told }, model: model.reference, usage }
  }
}

/** How models write that there are no arguments: `[]`, `null`, `"{}"`, `{"": ""}` and the like. */
const NO_ARGUMENTS = /^(?:[\s"'\\[\]{}():]|null|none|undefined)*$/i

/** The library rounds a long integer in a call's arguments, so they are read again from what the model wrote. */
function withArguments(part: ContentPart<ToolSet>, written: Map<string, string>): ContentPart<ToolSet> {
  if (part.type !== 'tool-call') return part
  const input = jsonOf(written.get(part.toolCallId) ?? '') ?? part.input
  const hasNames = isObject(input) && Object.keys(input).some(Boolean)
  return {
    ...part,
    input: !hasNames && NO_ARGUMENTS.test(JSON.stringify(input ?? {}).replaceAll(/\\[nrt]/g, '')) ? {} : input,
  }
}

function callsIn(content: readonly ContentPart<ToolSet>[]): Pick<Reply, 'toolCalls' | 'parts'> {
  const toolCalls = content.flatMap((part): ToolCall[] =>
    part.type === 'tool-call' ? [{ id: part.toolCallId, name: part.toolName, input: (part.input ?? {}) as Json }] : [],
  )
  // As they will be read from the journal, with nothing undefined in them.
  return toolCalls.length > 0 ? { toolCalls, parts: JSON.parse(JSON.stringify(content.flatMap(saidBack))) } : {}
}

/** A part of a reply as the next prompt repeats it. Providers sign their reasoning, and refuse a turn without it. */
function saidBack(part: ContentPart<ToolSet>): object[] {
  if (part.type === 'tool-call') {
    const { type, toolCallId, toolName, input, providerMetadata: providerOptions } = part
    return [{ type, toolCallId, toolName, input: isObject(input) ? input : {}, providerOptions }]
  }
  if (part.type !== 'text' && part.type !== 'reasoning') return []
  const { type, text, providerMetadata: providerOptions } = part
  return text === '' && !providerOptions ? [] : [{ type, text, providerOptions }]
}
