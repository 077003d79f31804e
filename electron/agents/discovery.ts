import { z } from 'zod'
import { Refusal } from '#shared/errors.ts'
import { errorOf, type Message } from '#shared/run/model-calls.ts'
import type { UserSettings } from '#shared/settings.ts'
import type { FoundServer } from '#shared/studio.ts'
import { trustSystemCertificates } from '../connectors/certificates.ts'
import { networkFault } from '../connectors/http/faults.ts'
import { findKey } from '../workspace/keys.ts'
import { findModel, type Model } from './models.ts'

const PROBE_MS = 2000
const LIST_MS = 15_000
/** A local server may have to load the model first. */
const TEST_MS = 120_000

const LOCAL_SERVERS = [
  { name: 'ollama', label: 'Ollama', port: 11434 },
  { name: 'lm-studio', label: 'LM Studio', port: 1234 },
  { name: 'llama-cpp', label: 'llama.cpp', port: 8080 },
]

type Headers = Record<string, string>
const bearer = (key: string): Headers => ({ authorization: `Bearer ${key}` })

const LISTS: Record<Model['type'], { base?: string; query?: string; headers(key: string): Headers }> = {
  'openai-compatible': { headers: bearer },
  openai: { base: 'https://api.openai.com/v1', headers: bearer },
  anthropic: {
    base: 'https://api.anthropic.com/v1',
    query: '?limit=1000',
    headers: (key) => ({ 'x-api-key': key, 'anthropic-version': '2023-06-01' }),
  },
  google: {
    base: 'https://generativelanguage.googleapis.com/v1beta',
    query: '?pageSize=1000',
    headers: (key) => ({ 'x-goog-api-key': key }),
  },
}

const modelList = z.union([
  // Ollama gives null before its first model is pulled.
  z
    .object({ data: z.array(z.object({ id: z.string() })).nullable() })
    .transform(({ data }) => (data ?? []).map(({ id }) => id)),
  z
    .object({ models: z.array(z.object({ name: z.string() })) })
    .transform(({ models }) => models.map(({ name }) => name.replace(/^models\//, ''))),
])

async function modelsAt(address: string, headers: Headers, ms: number): Promise<string[]> {
  const { origin, protocol } = new URL(address)
  if (protocol === 'https:') trustSystemCertificates()
  // A redirect would carry the key to another host.
  const reply = await fetch(address, { headers, redirect: 'manual', signal: AbortSignal.timeout(ms) }).catch(
    (error) => {
      throw new Error(`${origin} could not be reached: ${networkFault(error.cause ?? error)}.`)
    },
  )
  const { data: models } = modelList.safeParse(await reply.json().catch(() => undefined))
  if (reply.status === 401 || reply.status === 403) throw new Refusal(`${origin} refused the key.`)
  if (!reply.ok || !models)
    throw new Error(`${origin} gave no list of models (status ${reply.status}). Check its address, and its key.`)
  return [...new Set(models)].sort()
}

/** `STEPWELL_LOCAL_PORTS` gives other ports for the three, in order and with commas. One left out is not tried. */
export async function findLocalServers(ports = process.env.STEPWELL_LOCAL_PORTS): Promise<FoundServer[]> {
  const found = LOCAL_SERVERS.map(async ({ name, label, port: usual }, index) => {
    const port = ports === undefined ? usual : Number(ports.split(',')[index])
    if (!port) return []
    const address = `http://127.0.0.1:${port}/v1`
    const models = await modelsAt(`${address}/models`, {}, PROBE_MS).catch(() => undefined)
    return models ? [{ name, label, address, models }] : []
  })
  return (await Promise.all(found)).flat()
}

export async function listModels(provider: string, settings: UserSettings): Promise<string[]> {
  const { type, settings: own } = findModel(`${provider}/any`, settings)
  const { base, query = '', headers } = LISTS[type]
  const address = own.base_url ?? base
  if (!address) throw new Refusal(`The provider "${provider}" has no address.`)
  const key = (await findKey(provider, type))?.key
  if (!key && base) throw new Refusal(`There is no key for "${provider}". Paste one first.`)
  return modelsAt(`${address.replace(/\/$/, '')}/models${query}`, key ? headers(key) : {}, LIST_MS)
}

/** Asks a model for a few tokens, and gives the milliseconds that it took. */
export async function testModel(reference: string, settings: UserSettings): Promise<number> {
  const model = findModel(reference, settings)
  const { streamReply } = await import('./stream-reply.ts')
  const messages: Message[] = [{ role: 'user', content: 'Say OK.' }]
  const prompt = { system: 'Be brief.', tools: [], schema: null, messages, maxTokens: 16 }
  const [began, signal] = [performance.now(), AbortSignal.timeout(TEST_MS)]
  const { value } = await streamReply(model, prompt, { signal }).catch((error: unknown) => {
    throw signal.aborted ? new Error(`${reference} did not answer in two minutes.`) : error
  })
  if (value.fault) throw errorOf(value.fault)
  if (value.ending === null) throw new Error(`The reply from ${reference} broke off before its end.`)
  return Math.round(performance.now() - began)
}
