import { messageOf, Refusal } from '#shared/errors.ts'
import { fileFormats, formatOf } from '#shared/file-formats.ts'
import { LARGEST_FILE, UNKNOWN_TYPE } from '#shared/files/record.ts'
import { megabytes } from '#shared/limits.ts'
import type { Note } from '#shared/run/events.ts'
import { decode } from '../../workspace/files.ts'
import type { Document, Read, Source } from '../documents/define.ts'
import { bytesOf, sizeOf } from '../documents/reading.ts'
import { read } from '../documents/registry.ts'

/** A zip file that is attached to a mail is at 1. */
const DEEPEST = 2
/** Enough characters to tell text from anything else. */
const HEAD = 8192

/** A page, or a whole document with no pages. One from a file inside another has that file's name as its `heading`. */
export type Part = { page: number | null; text: string; heading?: string }

/** `source` is the file as it is written, where that is text and not the same as its parts, as with a web page. */
export type Contents = { parts: Part[]; source?: string; notes: Note[] }

/**
 * All the text of a document, and of the files in it. It runs in a child process. Those at every depth share one `room`,
 * or zips inside zips would multiply the limit.
 */
export async function contentsOf(
  document: Document,
  progress: () => void,
  room = { bytes: LARGEST_FILE },
  depth = 0,
): Promise<Contents> {
  const { name } = document
  const format = formatOf(name, document.type)
  const { isText, isReadOnRequest, holdsFiles } = fileFormats[format]
  sizeOf(document)
  const source = isText ? decode(bytesOf(document, name)) : undefined
  // A table or JSON is searched as it is written, so a fault in it hides nothing.
  if (isText && !isReadOnRequest) {
    if (source === undefined || source.slice(0, HEAD).includes('\0'))
      throw new Refusal(`${name} is not UTF-8 text. If it is text, save it as UTF-8.`)
    return { parts: [{ page: null, text: source }], notes: [] }
  }
  if (holdsFiles && depth > DEEPEST) throw new Refusal(`${name} lies too deep inside other files. Unpack it.`)

  const inner: Contents = { parts: [], notes: [] }
  const keep: Source['keep'] = async (file) => {
    const [bytes, whole] = [Buffer.concat(await Array.fromAsync(file.bytes)), `${name} › ${file.name}`]
    room.bytes -= bytes.length
    if (room.bytes < 0)
      throw new Refusal(
        `${name} unpacks to more than the limit of ${megabytes(LARGEST_FILE)} with the zips around and inside it. Split it.`,
      )
    try {
      const { parts, notes } = await contentsOf({ name: whole, type: file.type, bytes }, progress, room, depth + 1)
      for (const { page, text, heading } of parts) {
        const own = page === null ? file.name : `${file.name}, page ${page}`
        inner.parts.push({ page: null, text, heading: heading ? `${own} › ${heading}` : own })
      }
      inner.notes.push(...notes)
    } catch (error) {
      inner.notes.push({ kind: 'warning', message: `Not searched: ${messageOf(error)}` })
    }
    return { $file: '', name: file.name, type: file.type ?? UNKNOWN_TYPE, size: bytes.length }
  }
  const {
    text,
    pages,
    notes = [],
  } = await read({ ...document, as: isText ? format : 'text' }, progress, keep).catch((error): Read => {
    if (source === undefined) throw error
    const message = `Searched as plain text: ${messageOf(error)}`
    return { text: source, data: null, notes: [{ kind: 'warning', message }] }
  })
  const parts = pages?.map((page, index): Part => ({ page: index + 1, text: page })) ?? [{ page: null, text }]
  return { parts: [...parts, ...inner.parts], source, notes: [...notes, ...inner.notes] }
}
