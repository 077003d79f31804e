import { jsonSchema, type ModelMessage, Output, streamText, type ToolSet } from 'ai'
import type { ModelCall } from '#shared/run/context.ts'
import type { Message, PromptHead, Reply, ToolCall } from '#shared/run/model-calls.ts'
import { NO_USAGE } from '#shared/run/usage.ts'
import type { Json, JsonObject } from '#shared/value.ts'
import { faultOf } from './faults.ts'
import { connect, type Model } from './models.ts'
import { priceOf, usageOfUncounted } from './prices.ts'

export interface Prompt extends PromptHead {
  messages: Message[]
  temperature?: number
  maxTokens?: number
}

// The library would print its warnings on standard output, in the middle of a command's JSON.
Object.assign(globalThis, { AI_SDK_LOG_WARNINGS: false })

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

/** One call to a model. Once the request is made, a failure comes back as the reply's `fault`, to be recorded. */
export async function streamReply(
  model: Model,
  prompt: Prompt,
  signal: AbortSignal,
  onText: (text: string) => void,
): Promise<ModelCall<Reply>> {
  const { client, key } = await connect(model)
  const result = streamText({
    model: client,
    instructions: prompt.system,
    messages: prompt.messages as ModelMessage[],
    tools: toolSet(prompt),
    output: prompt.schema ? Output.object({ schema: jsonSchema(prompt.schema) }) : undefined,
    temperature: prompt.temperature,
    maxOutputTokens: prompt.maxTokens,
    // A turn may go on days later, so it cannot lean on what the provider has kept.
    providerOptions: model.type === 'openai' ? { openai: { store: false } } : undefined,
    abortSignal: signal,
    // Further tries are ours to make, and errors are read from the stream.
    maxRetries: 0,
    onError() {},
  })

  let text = ''
  const toolCalls: ToolCall[] = []
  try {
    for await (const part of result.stream) {
      if (part.type === 'error') throw part.error
      if (part.type === 'text-delta') {
        text += part.text
        onText(part.text)
      }
      if (part.type === 'tool-call')
        toolCalls.push({ id: part.toolCallId, name: part.toolName, input: (part.input ?? {}) as Json })
      if (part.type !== 'finish') continue

      const { inputTokens: input, outputTokens: output = 0, inputTokenDetails } = part.totalUsage
      const tokens = { input: input ?? 0, output, cached: inputTokenDetails.cacheReadTokens ?? 0 }
      const usage = input ? { ...tokens, cost_usd: await priceOf(model, tokens) } : usageOfUncounted(model, tokens)
      const ending = part.finishReason === 'other' ? (part.rawFinishReason ?? null) : part.finishReason
      const calls = toolCalls.length > 0 && { toolCalls, parts: partsOf(await result.responseMessages) }
      return { value: { text, ending, ...calls }, model: model.reference, usage }
    }
    throw new Error('the stream ended early')
  } catch (error) {
    signal.throwIfAborted()
    const { fault, wasAccepted } = faultOf(error, model, key)
    const usage = wasAccepted ? usageOfUncounted(model) : NO_USAGE
    return { value: { text, ending: null, fault }, model: model.reference, usage }
  }
}

function partsOf(messages: ModelMessage[]): JsonObject[] {
  const content = messages.find(({ role }) => role === 'assistant')?.content ?? []
  // As they will be read from the journal, with nothing undefined in them.
  return JSON.parse(JSON.stringify(content))
}
