import { totalmem } from 'node:os'
import type { ModelDownload, SuggestedModel } from '#shared/api.ts'
import { messageOf, Refusal } from '#shared/errors.ts'
import { requestsTo, serverOf } from '../../agents/catalog.ts'
import { EMBEDDING_NAME, testModel } from '../../agents/discovery.ts'
import { findModel, isOnThisMachine, type Model } from '../../agents/models.ts'
import type { Library } from '../../agents/providers/define.ts'
import { providers } from '../../agents/providers/registry.ts'
import { readSettings, writeSetting } from '../../workspace/settings.ts'

function libraryOf({ type, provider }: Model): Library {
  const { library } = providers[type]
  if (!library) throw new Refusal(`The provider "${provider}" cannot download models.`)
  return library
}

/** A model that the person has chosen is never replaced unasked. */
export async function useIfFirst(model: string): Promise<void> {
  if (readSettings().model === undefined) await writeSetting(['model'], model)
}

/** The smallest first. */
export async function suggestModels(provider: string): Promise<SuggestedModel[]> {
  const model = findModel(`${provider}/any`, readSettings())
  const suggested = await libraryOf(model).suggest(requestsTo(await serverOf(model)))
  return suggested
    .map((one) => ({ ...one, isTooLarge: isOnThisMachine(model) && one.memory > totalmem() }))
    .sort((a, b) => a.memory - b.memory)
}

/** One at a time. It is kept here, so that it goes on whatever the window does. */
export class Downloads {
  #latest: ModelDownload | null = null
  #stop = new AbortController()

  get latest(): ModelDownload | null {
    return this.#latest
  }

  start(reference: string): void {
    const { stage, model: busy } = this.#latest ?? {}
    if (stage === 'downloading' || stage === 'testing') throw new Refusal(`${busy} is still being downloaded.`)
    const model = findModel(reference, readSettings())
    const library = libraryOf(model)
    const download: ModelDownload = { model: reference, stage: 'downloading', done: 0, total: 0 }
    this.#latest = download
    this.#stop = new AbortController()
    this.#fetch(model, library, download, this.#stop.signal).catch((error: unknown) => {
      const what = download.stage === 'testing' ? 'is downloaded, but did not answer' : 'was not downloaded'
      Object.assign(download, { stage: 'failed', error: `${model.name} ${what}: ${messageOf(error)}` })
    })
  }

  /** Stops one that is under way, or forgets one that is over. */
  dismiss(): void {
    this.#stop.abort()
    this.#latest = null
  }

  async #fetch(model: Model, library: Library, download: ModelDownload, signal: AbortSignal): Promise<void> {
    const onProgress = (done: number, total: number): unknown => Object.assign(download, { done, total })
    await library.pull(requestsTo(await serverOf(model)), model.name, signal, onProgress)
    download.stage = 'testing'
    download.isEmbedding = EMBEDDING_NAME.test(model.name)
    download.ms = await testModel(model.reference, readSettings(), download.isEmbedding)
    // Indexing documents anew is for the person to ask for.
    if (!signal.aborted && !download.isEmbedding) await useIfFirst(model.reference)
    download.stage = 'done'
  }
}
