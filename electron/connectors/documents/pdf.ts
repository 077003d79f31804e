import { extractText, getDocumentProxy } from 'unpdf'
import { messageOf, Refusal } from '#shared/errors.ts'

export async function pdfText({ bytes, name }: { bytes: Uint8Array; name: string }): Promise<string> {
  if (bytes.length === 0) throw new Refusal(`${name} cannot be read as a PDF: it is empty.`)
  const pages = await pagesOf(bytes).catch((error: unknown) => {
    throw new Refusal(
      error instanceof Error && error.name === 'PasswordException'
        ? `${name} is locked with a password. Save a copy without one.`
        : `${name} is damaged, or is not a PDF: ${messageOf(error).replace(/\.$/, '')}.`,
    )
  })
  const text = pages.join('\n\n').trim()
  if (text === '')
    throw new Refusal(`${name} has no text in it. If it is a scan, it needs text recognition (OCR) first.`)
  return text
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
