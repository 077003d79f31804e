import fs from 'node:fs/promises'
import { Refusal } from '#shared/errors.ts'
import { type FormatName, fileFormats, knownFormat } from '#shared/file-formats.ts'
import { type FileRecord, fileKey, filesInText, replaceFiles, safeName } from '#shared/files/record.ts'
import type { StepContext } from '#shared/run/context.ts'
import type { Fault, Message } from '#shared/run/model-calls.ts'
import { excerpt } from '#shared/wording.ts'
import { enclosed } from './enclosed.ts'
import type { Model } from './models.ts'
import { providers } from './providers/registry.ts'

/** Pixels. Anthropic takes no more where a request has many pictures, and the others shrink to about this. */
const LONGEST_SIDE = 2000
/** As base64 these stay within the 20 MB of a request to Gemini, which is the least that a provider takes. */
const MOST_PDF_BYTES = 14 * 1024 * 1024
/** For a picture or a page, where a call's cost has to be estimated. */
const TOKENS_FOR_A_PAGE = 3000

// Providers have no code for these, so only their words tell.
const ABOUT_PICTURES = /image|vision|multi.?modal|pictures|content.{0,30}must be a string/i
const ABOUT_PDFS = /pdf|\bfile|document|content/i

/** A part of a message in the AI SDK's form, and what it is likely to be counted as. */
export type FilePart = { type: 'file'; data: Uint8Array; mediaType: string; filename: string; tokens: number }

/** What stands in a file's place in the text, and what follows that text. */
type Attachment = { text: string; part?: FilePart }

function formatOfFile({ name, type }: FileRecord): FormatName {
  return knownFormat(name, type) ?? (/^text\/|xml$/.test(type) ? 'text' : 'binary')
}

/**
 * The files in what a user says to a model. A message is recorded with their records, and gets their content only as
 * it is sent: a picture or a PDF as such, and any other document as its text.
 */
export class Attachments {
  readonly #context: StepContext
  readonly #passText: (text: string, name: string) => Promise<string>
  readonly #keepsRecords: boolean
  readonly #made = new Map<string, Attachment>()
  #sendsPdfs = true

  /** `passText` may hold a document's secrets back. With `keepsRecords` the model can hand a file on to its tools. */
  constructor(
    context: StepContext,
    { passText = async (text: string, _name: string): Promise<string> => text, keepsRecords = false } = {},
  ) {
    this.#context = context
    this.#passText = passText
    this.#keepsRecords = keepsRecords
  }

  /** A record that came in outside JSON stays the text that it is. */
  #filesIn(messages: readonly Message[]): FileRecord[] {
    const said = messages.flatMap(({ role, content }) =>
      role === 'user' && typeof content === 'string' ? content : [],
    )
    return filesInText(...said).filter((file) => this.#context.files.has(file))
  }

  async into(messages: Message[], model: Model): Promise<Message[]> {
    const files = this.#filesIn(messages)
    if (files.length === 0) return messages
    const pdfBytes = files.reduce((sum, file) => sum + (formatOfFile(file) === 'pdf' ? file.size : 0), 0)
    const sendsPdfs = this.#sendsPdfs && providers[model.type].takesPdfs === true && pdfBytes <= MOST_PDF_BYTES
    for (const file of files.filter((file) => !this.#made.has(fileKey(file))))
      this.#made.set(fileKey(file), await this.#make(file, sendsPdfs, model))

    const sent = new Set<string>()
    return messages.map((message) => {
      if (message.role !== 'user' || typeof message.content !== 'string') return message
      const parts: object[] = []
      const text = replaceFiles(message.content, (file) => {
        const [made, record] = [this.#made.get(fileKey(file)), JSON.stringify(file)]
        if (!made) return record
        const name = `[${safeName(file.name)}]`
        const label = this.#keepsRecords ? record : name
        if (sent.has(fileKey(file))) return label
        sent.add(fileKey(file))
        if (made.part) parts.push({ type: 'text', text: name }, made.part)
        return label + made.text
      })
      return { role: 'user', content: parts.length > 0 ? [{ type: 'text', text }, ...parts] : text } as Message
    })
  }

  /** Whether the call is worth making again, with the PDFs as their text. Fails if the model takes no pictures. */
  canMend({ kind, message, cause }: Fault, messages: readonly Message[], model: string | undefined): boolean {
    if (cause) return false
    const files = this.#filesIn(messages)
    const hasPdfs = this.#sendsPdfs && files.some((file) => formatOfFile(file) === 'pdf')
    // The model's own name may have any of these words in it.
    const said = message.replaceAll(model ?? '', '')
    if (hasPdfs && (kind === 'unfit' || kind === 'refused' || ABOUT_PDFS.test(said) || ABOUT_PICTURES.test(said))) {
      this.#sendsPdfs = false
      this.#made.clear()
      return true
    }
    const picture = files.find((file) => formatOfFile(file) === 'picture')
    if (!picture || !ABOUT_PICTURES.test(said)) return false
    throw new Refusal(
      `${model} did not take the picture ${safeName(picture.name)}. Choose a model that can see, or put a Parse step before this one, to read the picture as text. (${excerpt(message, 400)})`,
    )
  }

  async #make(record: FileRecord, sendsPdfs: boolean, model: Model): Promise<Attachment> {
    const { files, signal } = this.#context
    const { path: file, name, type } = await files.open(record)
    const [document, format] = [{ file, name, type }, formatOfFile(record)]
    const { drawDocument, readDocument } = await import('../connectors/documents/read-document.ts')
    const attached = (data: Uint8Array, mediaType: string, pages: number): Attachment => ({
      text: '',
      part: { type: 'file', data, mediaType, filename: name, tokens: pages * TOKENS_FOR_A_PAGE },
    })
    if (format === 'picture') {
      // Drawn anew, it is the right way up and has lost the place where it was taken.
      const drawn = await drawDocument(document, { longestSide: LONGEST_SIDE }, signal)
      return attached(drawn.bytes, drawn.type, 1)
    }
    if (format === 'pdf' && sendsPdfs) {
      // This finds one that is locked or damaged too, before a call is paid for.
      const { pages } = await drawDocument(document, { longestSide: 16 }, signal)
      return attached(await fs.readFile(file), 'application/pdf', pages)
    }
    const { isText, isReadOnRequest, holdsFiles } = fileFormats[format]
    if (!isText && (isReadOnRequest || holdsFiles))
      throw new Refusal(`${name} is no picture and no document, so a model cannot read it. Leave it out with "input".`)
    const { text, notes = [] } = await readDocument(
      format === 'workbook' ? { ...document, as: 'text' } : document,
      signal,
    )
    if (format === 'pdf')
      notes.unshift({ kind: 'notice', message: `${name} goes to ${model.reference} as its text, and not as a PDF.` })
    for (const [index, { kind, message }] of notes.entries())
      this.#context.note(`file:${record.$file}:${index}`, kind, message)
    return { text: `\n${enclosed('file', await this.#passText(text, name))}\n` }
  }
}
