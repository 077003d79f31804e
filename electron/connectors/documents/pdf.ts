import { extractText, getDocumentProxy } from 'unpdf'
import { Refusal } from '#shared/errors.ts'
import type { Reader } from './define.ts'

export const readPdf: Reader = async ({ name, bytes }) => {
  const pages = await pagesOf(bytes()).catch((error: unknown) => {
    if (!(error instanceof Error && error.name === 'PasswordException')) throw error
    throw new Refusal(`${name} is locked with a password. Save a copy without one.`)
  })
  const text = pages.join('\n\n').trim()
  if (text === '')
    throw new Refusal(`${name} has no text in it. If it is a scan, it needs text recognition (OCR) first.`)
  return { text, data: null, pages }
}

async function pagesOf(bytes: Uint8Array): Promise<string[]> {
  // PDF.js takes the memory for its own, and these bytes share theirs with the message that brought them.
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 })
  try {
    return (await extractText(pdf)).text
  } finally {
    await pdf.loadingTask.destroy()
  }
}
