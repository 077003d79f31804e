import { getDocumentProxy, registerImageDecoders, renderPageAsImage } from 'unpdf'
import { Refusal } from '#shared/errors.ts'
import type { Source } from '../define.ts'
import { dataPath } from '../package-data.ts'

export type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>
export type Page = Awaited<ReturnType<Pdf['getPage']>>

/** With `stopAtErrors`, a damaged page fails, where otherwise it gives what is left of it. */
export async function openPdf(
  { name, content, bytes }: Source,
  { stopAtErrors = false } = {},
): Promise<Pdf & AsyncDisposable> {
  registerImageDecoders()
  // PDF.js takes the memory for its own, which only the bytes of a file that has just been read can spare.
  const pdf = await getDocumentProxy('file' in content ? bytes() : new Uint8Array(bytes()), {
    verbosity: 0,
    stopAtErrors,
    useSystemFonts: false,
    cMapUrl: `${dataPath('characterMaps')}/`,
    standardFontDataUrl: `${dataPath('fonts')}/`,
    // The decoders come with unpdf, and PDF.js only wants to be told that there are some.
    wasmUrl: './',
  }).catch((error: unknown) => {
    if (!(error instanceof Error && error.name === 'PasswordException')) throw error
    throw new Refusal(`${name} is locked with a password. Save a copy without one.`)
  })
  return Object.assign(pdf, { [Symbol.asyncDispose]: () => pdf.loadingTask.destroy() })
}

export function drawPage(pdf: Pdf, number: number, scale: number): Promise<Uint8Array> {
  return renderPageAsImage(pdf, number, {
    scale,
    format: 'jpeg',
    quality: 0.92,
    maxCanvasPixels: 2 ** 27,
    canvasImport: () => import('@napi-rs/canvas'),
  })
}
