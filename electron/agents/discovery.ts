import { Refusal } from '#shared/errors.ts'
import { LOCAL_SERVERS, type ProviderType } from '#shared/providers.ts'
import { errorOf, type Message } from '#shared/run/model-calls.ts'
import type { UserSettings } from '#shared/settings.ts'
import type { FoundServer } from '#shared/studio.ts'
import { trustSystemCertificates } from '../connectors/certificates.ts'
import { networkFault } from '../connectors/http/faults.ts'
import { accessTo, findModel } from './models.ts'
import { providers } from './providers/registry.ts'

const PROBE_MS = 2000
const LIST_MS = 15_000
/** A local server may have to load the model first. */
const TEST_MS = 120_000

async function modelsAt(base: string, type: ProviderType, key: string | undefined, ms: number): Promise<string[]> {
  const { modelList } = providers[type]
  const address = base + modelList.path
  const headers = key ? modelList.headers(key) : {}
  const { origin, protocol } = new URL(address)
  if (protocol === 'https:') trustSystemCertificates()
  // A redirect would carry the key to another host.
  const reply = await fetch(address, { headers, redirect: 'manual', signal: AbortSignal.timeout(ms) }).catch(
    (error) => {
      throw new Error(`${origin} could not be reached: ${networkFault(error.cause ?? error)}.`)
    },
  )
  const { data: models } = modelList.names.safeParse(await reply.json().catch(() => undefined))
  if (reply.status === 401 || reply.status === 403) throw new Refusal(`${origin} refused the key.`)
  if (!reply.ok || !models)
    throw new Error(`${origin} gave no list of models (status ${reply.status}). Check its address, and its key.`)
  return [...new Set(models)].sort()
}

/** `STEPWELL_LOCAL_PORTS` gives other ports for them, in order and with commas. One left out is not tried. */
export async function findLocalServers(ports = process.env.STEPWELL_LOCAL_PORTS): Promise<FoundServer[]> {
  const found = LOCAL_SERVERS.map(async ({ name, label, type, path, port: usual }, index) => {
    const port = ports === undefined ? usual : Number(ports.split(',')[index])
    if (!port) return []
    const address = `http://127.0.0.1:${port}${path}`
    const models = await modelsAt(address, type, undefined, PROBE_MS).catch(() => undefined)
    return models ? [{ name, label, type, address, models }] : []
  })
  return (await Promise.all(found)).flat()
}

export async function listModels(provider: string, settings: UserSettings): Promise<string[]> {
  const model = findModel(`${provider}/any`, settings)
  const { address, key } = await accessTo(model)
  return modelsAt(address, model.type, key, LIST_MS)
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
