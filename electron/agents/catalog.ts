import { z } from 'zod'
import type { Rates } from '#shared/api.ts'
import { type Cause, Refusal, StepwellError } from '#shared/errors.ts'
import type { Fault } from '#shared/run/model-calls.ts'
import { addDollars } from '#shared/run/usage.ts'
import { excerpt } from '#shared/wording.ts'
import { trustSystemCertificates } from '../connectors/certificates.ts'
import { networkFault } from '../connectors/http/faults.ts'
import { ranked } from './model-ranking.ts'
import { accessTo, type Model } from './models.ts'
import { patientFetch } from './patient-fetch.ts'
import { priceOf } from './prices.ts'
import type { Requests } from './providers/define.ts'
import { type ListedModel, listedModels } from './providers/model-lists.ts'
import { providers } from './providers/registry.ts'

// What a provider offers today.

export type Server = Pick<Model, 'provider' | 'type'> & { address: string; key: string | undefined }

const LIST_MS = 15_000
const MOST_OFFERED = 5

const complaint = z.union([
  z.object({ error: z.object({ message: z.string() }) }).transform(({ error }) => error.message),
  z.object({ error: z.string() }).transform(({ error }) => error),
])

export async function serverOf(model: Model): Promise<Server> {
  return { provider: model.provider, type: model.type, ...(await accessTo(model)) }
}

const withoutKey = (said: string, { key }: Server): string => excerpt(key ? said.replaceAll(key, '[key]') : said, 300)

export function requestsTo(server: Server): Requests {
  const { provider, type, address, key } = server
  const { origin, protocol } = new URL(address)
  if (protocol === 'https:') trustSystemCertificates()
  const headers = key ? providers[type].modelList.headers(key) : {}
  // A redirect would carry the key to another host.
  return (path, options) =>
    patientFetch(address + path, { ...options, headers, redirect: 'manual' }).catch((error) => {
      const why = withoutKey(networkFault(error.cause ?? error), server)
      const cause: Cause = { code: 'provider_unreachable', details: { provider } }
      throw new StepwellError(`${origin} could not be reached: ${why}.`, cause)
    })
}

export async function modelsAt(server: Server, signal = AbortSignal.timeout(LIST_MS)): Promise<ListedModel[]> {
  const { provider, type, address, key } = server
  const reply = await requestsTo(server)(providers[type].modelList.path, { signal })
  const body: unknown = await reply.json().catch(() => undefined)
  const { data: models } = listedModels.safeParse(body)
  if (reply.ok && models) return [...new Map(models.map((model) => [model.name, model])).values()]
  const { origin } = new URL(address)
  const { data: words } = complaint.safeParse(body)
  const said = words ? ` It said: ${withoutKey(words, server)}` : ''
  // Google and xAI answer a wrong key with 400, and this request has nothing else in it that could be wrong.
  if (reply.status === 401 || (reply.status === 400 && key))
    throw new Refusal(`${origin} refused the key.${said}`, { code: 'key_refused', details: { provider } })
  throw new Error(`${origin} gave no list of models (status ${reply.status}).${said || ' Check its address.'}`)
}

export async function ratesOf(model: Model): Promise<Rates | null> {
  // Of a short prompt, since some prices rise with its length.
  const [input, output] = await Promise.all([
    priceOf(model, { input: 1000, output: 0, cached: 0 }),
    priceOf(model, { input: 0, output: 1000, cached: 0 }),
  ])
  return input === null || output === null
    ? null
    : { input: addDollars(input * 1000, 0), output: addDollars(output * 1000, 0) }
}

/** The names of its provider's models, the best to begin with first. */
export async function bestModels(model: Model, signal?: AbortSignal): Promise<string[]> {
  const models = await modelsAt(await serverOf(model), signal)
  for (const listed of models) listed.price = (await ratesOf({ ...model, name: listed.name }))?.output
  return ranked(models)
}

/** Where a model has gone, says what there is now. */
export async function withCurrentModels(fault: Fault, model: Model, signal: AbortSignal): Promise<Fault> {
  if (fault.cause?.code !== 'model_not_found') return fault
  const names = await bestModels(model, AbortSignal.any([signal, AbortSignal.timeout(LIST_MS)])).catch(() => [])
  const others = names.filter((name) => name !== model.name).map((name) => `${model.provider}/${name}`)
  if (others.length === 0) return fault
  const more = others.length > MOST_OFFERED ? `, and ${others.length - MOST_OFFERED} more` : ''
  return { ...fault, message: `${fault.message}\nIt now offers ${others.slice(0, MOST_OFFERED).join(', ')}${more}.` }
}
