import { type FormatName, fileFormats, formatOf, knownFormat } from '#shared/file-formats.ts'
import type { RunFiles } from '#shared/files/access.ts'
import { CHARACTERS_AT_ONCE } from '#shared/slices.ts'
import { own } from '#shared/value.ts'
import { decode } from '../../workspace/files.ts'
import { inChild } from '../processes/pool.ts'
import { capsFor } from './caps.ts'
import type { Content, Document, Drawing, Drawn, Read, Reader } from './define.ts'
import { formatFor, readWith, sizeOf } from './reading.ts'
import { longestInPlace, TEXT_READERS } from './text-readers.ts'
import { withUnpacked } from './unpacking.ts'

/**
 * The text and the data of a file or a text, by its format. All but short texts are read in a child process. The files
 * inside it, such as attachments, are stored in `files`, or else only named.
 */
export async function readDocument(document: Document, signal: AbortSignal, files?: RunFiles): Promise<Read> {
  const format = formatFor(document)
  const size = sizeOf(document)
  const quick = size <= longestInPlace(format) && own<Reader>(TEXT_READERS, format)
  if (quick) return readWith(quick, document)
  const read = (unpackTo?: string): Promise<Read> =>
    inChild('read', { ...document, unpackTo }, signal, capsFor(document.name, 'read'))
  return files && fileFormats[format].holdsFiles ? withUnpacked(files, signal, read) : read()
}

/**
 * A long file of rows is decoded here, since its text is in the result. That text then crosses only one way, and
 * neither process keeps the bytes. Those that are not text stay, to tell what the file is instead.
 */
export function contentFor(bytes: Uint8Array, format: FormatName, encoding?: string): Content {
  const isLong = ['csv', 'json', 'jsonl'].includes(format) && bytes.length > CHARACTERS_AT_ONCE
  const text = isLong ? decode(bytes, encoding || undefined) : undefined
  return text === undefined || text.includes('\0') ? { bytes } : { text }
}

/** A page of a PDF as a picture, or a picture made no larger than that. */
export async function drawDocument(document: Document, drawing: Drawing, signal: AbortSignal): Promise<Drawn> {
  sizeOf(document)
  return inChild('draw', { ...document, ...drawing }, signal, capsFor(document.name, 'drawn'))
}

/** How `read_file` takes a file when `as` does not say. `head` is its first bytes, for when its name tells nothing. */
export function usualReading(name: string, head: Uint8Array, encoding?: string): FormatName | 'file' {
  const format = formatOf(name)
  const { isReadOnRequest, isText } = fileFormats[format]
  const isUtf16 = (head[0] ?? 0) + (head[1] ?? 0) === 0xfe + 0xff
  const hasBytes = !isUtf16 && head.includes(0)
  if (isReadOnRequest) return isText || (format === 'binary' && !hasBytes) ? 'text' : 'file'
  return !knownFormat(name) && !encoding && hasBytes ? 'file' : format
}
