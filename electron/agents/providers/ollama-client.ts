import { APICallError, generateId } from 'ai'
import { z } from 'zod'
import { messageOf } from '#shared/errors.ts'
import type { CallOptions, Client, Endpoint, StreamPart } from './define.ts'
import { linesOf } from './lines.ts'

// Ollama's own API. At `/v1` the context's size cannot be set, and a prompt that does not fit is cut with no sign.
// The packages that join it to the AI SDK are neither Ollama's nor the SDK's, and lose errors and the token limit.

/** Apart from digits, which most models take one by one. */
const BYTES_IN_A_TOKEN = 3
/** Where the step sets no limit. */
const TOKENS_FOR_A_REPLY = 8192
const TOKENS_FOR_A_PICTURE = 4096

const loadedModels = z.object({
  models: z.array(z.object({ name: z.string(), context_length: z.number().default(0) })),
})

const chunk = z.object({
  error: z.string().optional(),
  message: z
    .object({
      content: z.string().optional(),
      thinking: z.string().optional(),
      tool_calls: z
        .array(
          z.object({ id: z.string().optional(), function: z.object({ name: z.string(), arguments: z.unknown() }) }),
        )
        .optional(),
    })
    .optional(),
  done: z.boolean().optional(),
  done_reason: z.string().default('stop'),
  prompt_eval_count: z.number().optional(),
  eval_count: z.number().optional(),
})

async function request(to: Endpoint, path: string, signal?: AbortSignal, body?: object): Promise<Response> {
  const failed = { url: to.baseURL + path, requestBodyValues: undefined }
  const response = await to
    .fetch(failed.url, {
      signal,
      headers: { 'content-type': 'application/json', ...(to.apiKey && { authorization: `Bearer ${to.apiKey}` }) },
      ...(body && { method: 'POST', body: JSON.stringify(body) }),
    })
    .catch((error: Error) => {
      throw new APICallError({ ...failed, message: messageOf(error.cause ?? error) })
    })
  if (response.ok) return response
  throw new APICallError({
    ...failed,
    message: response.statusText,
    statusCode: response.status,
    responseHeaders: Object.fromEntries(response.headers),
    responseBody: await response.text(),
  })
}

/** The context that the model is in memory with, or 0. */
async function loadedContext(to: Endpoint, signal?: AbortSignal): Promise<number> {
  // Ollama's cloud, and some proxies, offer the chat and not this.
  const listed = await request(to, '/api/ps', signal)
    .then((response) => response.json())
    .catch(() => undefined)
  const names = [to.model, `${to.model}:latest`]
  return loadedModels.safeParse(listed).data?.models.find(({ name }) => names.includes(name))?.context_length ?? 0
}

/** Whether it is Ollama that serves there. */
export async function isOllama(to: Endpoint, signal?: AbortSignal): Promise<boolean> {
  const answer = request(to, '/api/version', signal).then((response) => response.json())
  return z.object({ version: z.string() }).safeParse(await answer.catch(() => undefined)).success
}

/** A model that cannot see may answer as if there were no picture. */
async function refuseBlindModel(to: Endpoint, signal?: AbortSignal): Promise<void> {
  const shown = await request(to, '/api/show', signal, { model: to.model })
    .then((response) => response.json())
    .catch(() => undefined)
  const capabilities = z.object({ capabilities: z.array(z.string()) }).safeParse(shown).data?.capabilities
  if (capabilities?.includes('vision') !== false) return
  const message = 'Ollama lists no vision among its capabilities.'
  throw new APICallError({ url: to.baseURL, requestBodyValues: undefined, statusCode: 400, message })
}

function messagesOf(prompt: CallOptions['prompt']): object[] {
  return prompt.flatMap(({ role, content }): object[] => {
    if (typeof content === 'string') return [{ role, content }]
    const parts = [...content]
    if (role === 'tool') {
      return parts.flatMap((part) =>
        part.type === 'tool-result' && 'value' in part.output
          ? { role, tool_name: part.toolName, tool_call_id: part.toolCallId, content: part.output.value }
          : [],
      )
    }
    const textOf = (type: string): string =>
      parts.map((part) => (part.type === type && 'text' in part ? part.text : '')).join('')
    const calls = parts.flatMap((part) =>
      part.type === 'tool-call'
        ? { id: part.toolCallId, function: { name: part.toolName, arguments: part.input } }
        : [],
    )
    const images = parts.flatMap((part) => {
      if (part.type !== 'file') return []
      if (part.data.type !== 'data' || !part.mediaType.startsWith('image'))
        throw new Error(`Ollama takes text and pictures, and not ${part.mediaType}.`)
      return typeof part.data.data === 'string' ? part.data.data : Buffer.from(part.data.data).toString('base64')
    })
    return [{ role, content: textOf('text'), thinking: textOf('reasoning'), tool_calls: calls, images }]
  })
}

async function* partsOf(reply: Response): AsyncGenerator<StreamPart> {
  yield { type: 'reasoning-start', id: 'thinking' }
  yield { type: 'text-start', id: 'content' }
  for await (const line of linesOf(reply)) {
    const { error, message, done, done_reason: raw, ...counts } = chunk.parse(JSON.parse(line))
    if (error) yield { type: 'error', error: { message: error } }
    if (message?.thinking) yield { type: 'reasoning-delta', id: 'thinking', delta: message.thinking }
    if (message?.content) yield { type: 'text-delta', id: 'content', delta: message.content }
    for (const { id = generateId(), function: called } of message?.tool_calls ?? [])
      yield { type: 'tool-call', toolCallId: id, toolName: called.name, input: JSON.stringify(called.arguments ?? {}) }
    if (!done) continue
    yield {
      type: 'finish',
      finishReason: { unified: raw === 'stop' || raw === 'length' ? raw : 'other', raw },
      usage: {
        inputTokens: {
          total: counts.prompt_eval_count,
          noCache: undefined,
          cacheRead: undefined,
          cacheWrite: undefined,
        },
        outputTokens: { total: counts.eval_count, text: undefined, reasoning: undefined },
      },
    }
  }
}

/** Each new size loads the model again, so there are few sizes. Ollama lowers one that is more than the model takes. */
const contextFor = (tokens: number): number => 2 ** Math.ceil(Math.log2(Math.max(tokens, 4096)))

async function chat(to: Endpoint, call: CallOptions): Promise<Response> {
  const { abortSignal: signal, maxOutputTokens, temperature, responseFormat } = call
  const prompt = {
    messages: messagesOf(call.prompt),
    tools: call.tools?.flatMap((tool) =>
      tool.type === 'function'
        ? {
            type: tool.type,
            function: { name: tool.name, description: tool.description, parameters: tool.inputSchema },
          }
        : [],
    ),
  }
  const parts = call.prompt.flatMap(({ content }): { type: string }[] => (typeof content === 'string' ? [] : content))
  const pictures = parts.filter(({ type }) => type === 'file').length
  if (pictures > 0) await refuseBlindModel(to, signal)
  const send = (num_ctx: number): Promise<Response> =>
    request(to, '/api/chat', signal, {
      model: to.model,
      ...prompt,
      format: responseFormat?.type === 'json' ? responseFormat.schema : undefined,
      // Without these it drops the start of a prompt that does not fit, or that the reply has crowded out.
      truncate: false,
      shift: false,
      options: { num_ctx, num_predict: maxOutputTokens, temperature },
    })
  const text = JSON.stringify(prompt, (key, value) => (key === 'images' ? undefined : value))
  const [bytes, digits] = [Buffer.byteLength(text), text.replace(/\D+/g, '').length]
  const reply = (maxOutputTokens ?? TOKENS_FOR_A_REPLY) + pictures * TOKENS_FOR_A_PICTURE
  const likely = Math.max(
    contextFor(digits + (bytes - digits) / BYTES_IN_A_TOKEN + reply),
    await loadedContext(to, signal),
  )
  // Some scripts take a token for each byte.
  const most = contextFor(bytes + reply)
  return send(likely).catch((error: unknown) => {
    if (most > likely && APICallError.isInstance(error) && error.statusCode === 400) return send(most)
    throw error
  })
}

export function ollamaClient(to: Endpoint): Client {
  return {
    specificationVersion: 'v4',
    provider: 'ollama',
    modelId: to.model,
    supportedUrls: {},
    doGenerate: () => Promise.reject(new Error('Replies are only ever streamed.')),
    async doStream(call) {
      try {
        return { stream: ReadableStream.from(partsOf(await chat(to, call))) }
      } catch (error) {
        const isMissing = APICallError.isInstance(error) && error.statusCode === 404
        if (!isMissing || (await isOllama(to, call.abortSignal))) throw error
        // Other servers take Ollama's port in order to stand in for it, and have only OpenAI's format.
        const { compatibleClient } = await import('./compatible-client.ts')
        return compatibleClient({ ...to, baseURL: `${to.baseURL}/v1` }).doStream(call)
      }
    },
  }
}
