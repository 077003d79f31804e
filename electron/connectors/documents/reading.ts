import fs from 'node:fs'
import { messageOf, Refusal, StepwellError } from '#shared/errors.ts'
import { type FormatName, fileFormats, formatOf } from '#shared/file-formats.ts'
import { fileTooLarge, LARGEST_FILE } from '#shared/files/record.ts'
import { LIMITS, megabytes, TOO_LARGE } from '#shared/limits.ts'
import type { Note } from '#shared/run/events.ts'
import { excerpt } from '#shared/wording.ts'
import { decode, fileCause, fileFault } from '../../workspace/files.ts'
import type { Content, Document, Read, Reader, Source } from './define.ts'
import { leaveIn } from './unpacking.ts'

/** The text of a file that is not text itself is what its own reader gives. */
export function formatFor({ name, type, as, each, select }: Document): FormatName {
  if (as === undefined && (each || select?.length)) return 'html'
  const own = formatOf(name, type)
  return as === undefined || (as === 'text' && !fileFormats[own].isText) ? own : as
}

function unreadable(name: string, error: unknown): Error {
  return new StepwellError(`${name} cannot be read: ${fileFault(error)}.`, fileCause(error))
}

export function bytesOf(content: Content, name: string): Buffer {
  if ('text' in content) return Buffer.from(content.text)
  if ('bytes' in content) return Buffer.from(content.bytes.buffer, content.bytes.byteOffset, content.bytes.length)
  try {
    return fs.readFileSync(content.file)
  } catch (error) {
    throw unreadable(name, error)
  }
}

function textOf(document: Document, declared: string | undefined): string {
  if ('text' in document) return document.text
  const { name } = document
  const encoding = document.encoding || declared?.toLowerCase() || 'utf-8'
  const text = decode(bytesOf(document, name), encoding)
  if (text === undefined)
    throw new Refusal(
      `${name} is not ${encoding} text. Set the step’s "encoding" to the one it was saved in, such as windows-1252 or utf-16le.`,
    )
  return text
}

/** Gives `work` the document as a source, and makes a plain message of whatever goes wrong with it. */
export async function withSource<T>(
  document: Document,
  work: (source: Source) => T | Promise<T>,
  listeners: Partial<Pick<Source, 'note' | 'progress' | 'keep'>> = {},
): Promise<T> {
  const { name } = document
  const ignore = (): void => undefined
  try {
    return await work({
      ...document,
      content: document,
      bytes: () => bytesOf(document, name),
      text: (declared) => textOf(document, declared),
      keep: listeners.keep ?? ((file) => leaveIn(document.unpackTo, file)),
      note: listeners.note ?? ignore,
      progress: listeners.progress ?? ignore,
    })
  } catch (error) {
    const format = formatFor(document)
    const { label, isText } = fileFormats[format]
    const isExplained = error instanceof StepwellError
    const other = (isText || !isExplained) && (await (await import('./misnamed.ts')).otherKind(document, format))
    if (other) throw new Refusal(other)
    if (isExplained) throw error
    const reason = excerpt(messageOf(error), 200).replace(/\.$/, '')
    throw new Refusal(
      `${name} is damaged, or is not ${label}: ${reason}.${isText ? '' : ' Save or download it again.'}`,
    )
  }
}

export async function readWith(
  reader: Reader,
  document: Document,
  progress?: () => void,
  keep?: Source['keep'],
): Promise<Read> {
  const notes: Note[] = []
  const note: Source['note'] = (kind, message) => void notes.push({ kind, message })
  const reading = await withSource(document, reader, { note, progress, keep })
  if (reading.text.length > LIMITS.outputBytes) throw new Refusal(TOO_LARGE)
  return { ...reading, ...(document.as === 'text' && { data: null }), ...(notes.length > 0 && { notes }) }
}

/** Refuses what could never be read whole. */
export function sizeOf(document: Document): number {
  const { name } = document
  const size =
    'text' in document ? document.text.length : 'bytes' in document ? document.bytes.length : sizeOnDisk(document)
  const { isText, label } = fileFormats[formatFor(document)]
  if (isText && size > LIMITS.outputBytes)
    throw new Refusal(`${name} is larger than the ${megabytes(LIMITS.outputBytes)} that one step can give.`)
  if (!isText && 'text' in document)
    throw new Refusal(`${name} is text, and not ${label}. If Read a file comes before, set its "as" to file.`)
  if (size > LARGEST_FILE) throw new Refusal(fileTooLarge(name))
  if (!isText && size === 0) throw new Refusal(`${name} cannot be read as ${label}: it is empty.`)
  return size
}

function sizeOnDisk({ file, name }: { file: string; name: string }): number {
  try {
    const stats = fs.statSync(file)
    // A pipe or a device might never end.
    if (!stats.isFile()) throw new Error(`it is ${stats.isDirectory() ? 'a folder' : 'no ordinary file'}`)
    return stats.size
  } catch (error) {
    throw unreadable(name, error)
  }
}
