import type { Channel, Handlers, ProvenModel } from '#shared/api.ts'
import { HOSTED_PROVIDERS } from '#shared/providers.ts'
import { ratesOf } from '../../agents/catalog.ts'
import { chooseModel, findLocalServers, listModels, testModel } from '../../agents/discovery.ts'
import { findModel, providerType } from '../../agents/models.ts'
import { findKey } from '../../workspace/keys.ts'
import { readSettings } from '../../workspace/settings.ts'
import { Downloads, suggestModels, useIfFirst } from './downloads.ts'

async function providersWithKeys(): Promise<string[]> {
  const settings = readSettings()
  const found = HOSTED_PROVIDERS.map(async ({ type }) =>
    (await findKey(type, providerType(type, settings))) ? type : [],
  )
  return (await Promise.all(found)).flat()
}

async function choose(provider: string): Promise<ProvenModel> {
  const proven = await chooseModel(provider, readSettings())
  await useIfFirst(proven.model)
  return proven
}

export function providerCalls(): Handlers<Extract<Channel, `models.${string}` | `keys.${string}`>> {
  const downloads = new Downloads()
  return {
    'models.find': () => findLocalServers(),
    'models.list': ({ provider, isEmbedding }) => listModels(provider, readSettings(), isEmbedding),
    'models.test': ({ model, isEmbedding }) => testModel(model, readSettings(), isEmbedding),
    'models.choose': ({ provider }) => choose(provider),
    'models.rates': ({ model }) => ratesOf(findModel(model, readSettings())),
    'models.suggest': ({ provider }) => suggestModels(provider),
    'models.download': ({ model }) => downloads.start(model),
    'models.downloading': () => downloads.latest,
    'models.dismissDownload': () => downloads.dismiss(),
    'keys.source': async ({ provider }) =>
      (await findKey(provider, providerType(provider, readSettings())))?.source ?? null,
    'keys.providers': () => providersWithKeys(),
  }
}
