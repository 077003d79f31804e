import fs from 'node:fs'
import { gunzipSync } from 'node:zlib'
import loadCore, { type Core, type Engine } from 'tesseract.js-core/tesseract-core-simd-lstm.js'
import { present, Refusal } from '#shared/errors.ts'
import { stampOf } from '../../../workspace/files.ts'
import { dataPath } from '../package-data.ts'
import { addedLanguages, languageFile } from './languages.ts'

// Tesseract's numbers for these.
const NEURAL_NET_ONLY = 1
const ONE_LINE = '13'

type Loaded = { core: Core; engine: Engine }

let kept: (Loaded & { stamp: string }) | undefined

/** Undefined if Tesseract cannot use the first of them. */
async function start(languages: Record<string, Uint8Array>): Promise<Loaded | undefined> {
  const ignore = (): void => undefined
  const core = await loadCore({ wasmBinary: fs.readFileSync(dataPath('tesseract')), print: ignore, printErr: ignore })
  for (const [code, bytes] of Object.entries(languages)) core.FS.writeFile(`/${code}.traineddata`, bytes)
  const engine = new core.TessBaseAPI()
  return engine.Init('/', Object.keys(languages).join('+'), NEURAL_NET_ONLY) === 0 ? { core, engine } : undefined
}

/** Tesseract with the added languages and English. It is kept until those change. */
export async function ocrEngine(): Promise<Loaded> {
  const files = addedLanguages().map((code) => [code, languageFile(code)] as const)
  const stamp = files.map(([code, file]) => `${code}:${stampOf(file)}`).join()
  if (kept?.stamp === stamp) return kept
  const languages = Object.fromEntries(files.map(([code, file]) => [code, fs.readFileSync(file)]))
  languages.eng ??= gunzipSync(fs.readFileSync(dataPath('english')))
  const loaded = await start(languages)
  if (!loaded)
    throw new Refusal('OCR could not load its languages. Remove those in Settings, and add them again.', {
      code: 'scan_unreadable',
      details: {},
    })
  kept = { ...loaded, stamp }
  return kept
}

/** Some files load, and fail only at the first word. */
export async function isLanguage({ bytes }: { bytes: Uint8Array }): Promise<boolean> {
  try {
    const { core, engine } = present(await start({ added: bytes }))
    const stripes = Uint8Array.from({ length: 96 * 32 }, (_, at) => (at % 8 < 3 ? 0 : 255))
    core.FS.writeFile('/input', Buffer.concat([Buffer.from('P5\n96 32\n255\n'), stripes]))
    engine.SetVariable('tessedit_pageseg_mode', ONE_LINE)
    return engine.SetImageFile(1, 0) === 0 && engine.Recognize(null) === 0
  } catch {
    return false
  }
}
