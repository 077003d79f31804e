import { contentOf } from '#shared/content.ts'
import { type FormatName, formatOf } from '#shared/file-formats.ts'
import type { Document, Formatting, Read, Reader, Source, Writer } from './define.ts'
import { formatDocument } from './format.ts'
import { formatFor, readWith } from './reading.ts'
import { TEXT_READERS } from './text-readers.ts'

// Only child processes load this file, and each library loads when it is first needed.

const READERS: Record<FormatName, Reader | { load(): Promise<Reader> }> = {
  ...TEXT_READERS,
  pdf: { load: async () => (await import('./pdf/read-pdf.ts')).readPdf },
  pages: { load: async () => (await import('./pdf/read-pdf.ts')).readPages },
  picture: { load: async () => (await import('./pictures/picture.ts')).readPicture },
  word: { load: async () => (await import('./packages/word-read.ts')).readWord },
  workbook: { load: async () => (await import('./excel/read.ts')).readWorkbook },
  zip: { load: async () => (await import('./packages/zip.ts')).readZip },
  html: { load: async () => (await import('./markup/html.ts')).readHtml },
  article: { load: async () => (await import('./markup/article.ts')).readArticle },
  feed: { load: async () => (await import('./markup/feed.ts')).readFeed },
  xml: { load: async () => (await import('./markup/xml.ts')).readXml },
  mail: { load: async () => (await import('./mail.ts')).readMail },
}

/** Those of formats that are not text. The others are in `format.ts`, but a workbook's, which changes a file, is a job of its own. */
const WRITERS: Partial<Record<FormatName, () => Promise<Writer>>> = {
  word: async () => (await import('./packages/word-write.ts')).writeWord,
}

/** `keep` is handed the files inside it, in place of the folder that they are left in. */
export async function read(document: Document, progress: () => void, keep?: Source['keep']): Promise<Read> {
  const reader = READERS[formatFor(document)]
  return readWith('load' in reader ? await reader.load() : reader, document, progress, keep)
}

export async function write(job: Formatting): Promise<string | Uint8Array> {
  const writer = await WRITERS[formatOf(job.name)]?.()
  return writer ? writer(contentOf(job.value), job) : formatDocument(job)
}
