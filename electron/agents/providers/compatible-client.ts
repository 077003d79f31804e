import { createOpenAICompatible, type MetadataExtractor } from '@ai-sdk/openai-compatible'
import { type LanguageModelMiddleware, wrapLanguageModel } from 'ai'
import { isObject, type Json, type JsonObject, jsonOf } from '#shared/value.ts'
import type { Client, Endpoint, StreamPart } from './define.ts'
import { linesOf } from './lines.ts'

// Servers in OpenAI's format give reasoning under several names. Each wants it back under its own, and some refuse
// any other. The package knows only `reasoning_content`, so the rest is carried around it here.

/** Text comes in pieces, and its signature with the last of them. Other kinds of detail come whole. */
function addDetail(details: Json[], detail: Json): void {
  const last = details.at(-1)
  if (isObject(last) && isObject(detail) && last.type === detail.type && last.index === detail.index) {
    const field = ['text', 'summary'].find((name) => detail.type === `reasoning.${name}`)
    if (field && !last.signature) {
      Object.assign(last, detail, { [field]: `${last[field] ?? ''}${detail[field] ?? ''}` })
      return
    }
  }
  details.push(isObject(detail) ? { ...detail } : detail)
}

const reasoningFields: MetadataExtractor = {
  extractMetadata: async () => undefined,
  createStreamExtractor() {
    const fields: JsonObject = {}
    const details: Json[] = []
    return {
      processChunk(chunk) {
        const [choice] = isObject(chunk) && Array.isArray(chunk.choices) ? chunk.choices : []
        const delta = isObject(choice) && isObject(choice.delta) ? choice.delta : {}
        for (const name of ['reasoning', 'reasoning_content'])
          if (typeof delta[name] === 'string') fields[name] = `${fields[name] ?? ''}${delta[name]}`
        if (Array.isArray(delta.reasoning_details)) for (const part of delta.reasoning_details) addDetail(details, part)
      },
      buildMetadata() {
        if (details.length > 0) fields.reasoning_details = details
        return Object.keys(fields).length > 0 ? { asGiven: fields } : undefined
      },
    }
  },
}

const reasoningAsGiven: LanguageModelMiddleware = {
  // Only a reply's parts are kept for the next turn, so the fields become one.
  async wrapStream({ doStream }) {
    const { stream, ...rest } = await doStream()
    const withFields = new TransformStream<StreamPart, StreamPart>({
      transform(part, controller) {
        const asGiven = part.type === 'finish' && part.providerMetadata?.asGiven
        if (asGiven) controller.enqueue({ type: 'reasoning-start', id: 'fields', providerMetadata: { asGiven } })
        controller.enqueue(part)
      },
    })
    return { ...rest, stream: stream.pipeThrough(withFields) }
  },
  transformParams: async ({ params }) => ({
    ...params,
    prompt: params.prompt.map((message) => {
      if (message.role !== 'assistant') return message
      const fields = message.content.find((part) => part.providerOptions?.asGiven)?.providerOptions?.asGiven
      if (!fields) return message
      const content = message.content.filter(({ type }) => type !== 'reasoning')
      return { ...message, content, providerOptions: { openaiCompatible: fields } }
    }),
  }),
}

/** The format has a call's arguments as JSON in a text, and the package takes nothing else. Some servers send the JSON. */
function withArgumentsAsText(line: string): string {
  const event = /^data:.*"arguments"\s*:\s*[[{]/s.test(line) && jsonOf(line.slice('data:'.length))
  if (!event) return line
  const asText = (key: string, value: Json): Json =>
    key === 'arguments' && value !== null && typeof value === 'object' ? JSON.stringify(value) : value
  return `data: ${JSON.stringify(event, asText)}`
}

async function* mended(reply: Response): AsyncGenerator<Uint8Array> {
  for await (const line of linesOf(reply)) yield Buffer.from(`${withArgumentsAsText(line)}\n`)
}

/** Each client builds and compiles a schema of its own, which is too slow to do for every call. */
const clients = new Map<string, Endpoint & { client: Client }>()

export function compatibleClient(endpoint: Endpoint): Client {
  const { provider, model, apiKey, baseURL, fetch } = endpoint
  const made = clients.get(`${provider}/${model}`)
  if (made && made.apiKey === apiKey && made.baseURL === baseURL && made.fetch === fetch) return made.client
  const server = createOpenAICompatible({
    name: provider,
    apiKey,
    baseURL,
    async fetch(address, options) {
      const reply = await fetch(address, options)
      const mayCallTools = reply.status === 200 && String(options?.body).includes('"tools":')
      return mayCallTools ? new Response(ReadableStream.from(mended(reply)), reply) : reply
    },
    includeUsage: true,
    supportsStructuredOutputs: true,
    metadataExtractor: reasoningFields,
  })
  const client = wrapLanguageModel({ model: server(model), middleware: reasoningAsGiven })
  clients.set(`${provider}/${model}`, { ...endpoint, client })
  return client
}
