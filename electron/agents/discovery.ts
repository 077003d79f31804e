import type { ProvenModel } from '#shared/api.ts'
import { type ErrorCode, Refusal, toFailure } from '#shared/errors.ts'
import { LOCAL_SERVERS } from '#shared/providers.ts'
import { errorOf, type Message } from '#shared/run/model-calls.ts'
import type { UserSettings } from '#shared/settings.ts'
import type { FoundServer } from '#shared/studio.ts'
import { bestModels, modelsAt, serverOf } from './catalog.ts'
import { ranked } from './model-ranking.ts'
import { findModel } from './models.ts'

const PROBE_MS = 2000
/** A local server may have to load the model first. */
const TEST_MS = 120_000
/** A list may have models that a new or a free key cannot use. */
const MOST_TRIED = 4
/** Few lists say which models embed. */
export const EMBEDDING_NAME = /embed|minilm|\b(bge|e5|gte)\b/i
const FAILS_ANY_MODEL: ErrorCode[] = ['key_refused', 'provider_unreachable', 'timed_out']

/** `STEPWELL_LOCAL_PORTS` gives other ports for them, in order and with commas. One left out is not tried. */
export async function findLocalServers(ports = process.env.STEPWELL_LOCAL_PORTS): Promise<FoundServer[]> {
  const found = LOCAL_SERVERS.map(async ({ name, label, type, path, port: usual }, index) => {
    const port = ports === undefined ? usual : Number(ports.split(',')[index])
    if (!port) return []
    const address = `http://127.0.0.1:${port}${path}`
    const server = { provider: name, type, address, key: undefined }
    const models = await modelsAt(server, AbortSignal.timeout(PROBE_MS)).catch(() => undefined)
    return models ? [{ name, label, type, address, models: ranked(models) }] : []
  })
  return (await Promise.all(found)).flat()
}

/** The likeliest first. One that seems to be for another job comes last, since only its name says so. */
export async function listModels(provider: string, settings: UserSettings, isEmbedding = false): Promise<string[]> {
  const models = await modelsAt(await serverOf(findModel(`${provider}/any`, settings)))
  if (isEmbedding) return models.flatMap(({ name }) => (EMBEDDING_NAME.test(name) ? name : [])).sort()
  const all = models.flatMap(({ name, isUnfit }) => (isUnfit || EMBEDDING_NAME.test(name) ? [] : name))
  return [...new Set([...ranked(models).filter((name) => all.includes(name)), ...all.toSorted()])]
}

/** Asks a model for a few tokens, or for one vector, and gives the milliseconds that it took. */
export async function testModel(reference: string, settings: UserSettings, isEmbedding = false): Promise<number> {
  const model = findModel(reference, settings)
  const { streamReply } = await import('./stream-reply.ts')
  const { embedOnce } = await import('./embeddings.ts')
  const messages: Message[] = [{ role: 'user', content: 'Say OK.' }]
  const prompt = { system: 'Be brief.', tools: [], schema: null, messages, maxTokens: 16 }
  const [began, signal] = [performance.now(), AbortSignal.timeout(TEST_MS)]
  const call = isEmbedding ? embedOnce(model, ['OK'], signal) : streamReply(model, prompt, { signal })
  const { value } = await call.catch((error: unknown) => {
    throw signal.aborted
      ? new Refusal(`${reference} did not answer in two minutes.`, { code: 'timed_out', details: {} })
      : error
  })
  if (value.fault) throw errorOf(value.fault)
  if (value.ending === null) throw new Error(`The reply from ${reference} broke off before its end.`)
  return Math.round(performance.now() - began)
}

/** The best model of a provider's list that answers. */
export async function chooseModel(provider: string, settings: UserSettings): Promise<ProvenModel> {
  const errors: unknown[] = []
  for (const name of (await bestModels(findModel(`${provider}/any`, settings))).slice(0, MOST_TRIED)) {
    const model = `${provider}/${name}`
    try {
      return { model, ms: await testModel(model, settings) }
    } catch (error) {
      if (FAILS_ANY_MODEL.includes(toFailure(error).code)) throw error
      errors.push(error)
    }
  }
  // That a model is closed to the key does not say why the open ones failed.
  throw (
    errors.find((error) => toFailure(error).code !== 'model_not_found') ??
    errors[0] ??
    new Refusal(`The provider "${provider}" lists no model that answers prompts. Type one’s name under Model.`)
  )
}
