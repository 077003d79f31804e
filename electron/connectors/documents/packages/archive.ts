import { crc32 } from 'node:zlib'
import yauzl, { type Entry, type Options, type ZipFile } from 'yauzl'
import { Refusal } from '#shared/errors.ts'
import { LARGEST_FILE } from '#shared/files/record.ts'
import { megabytes } from '#shared/limits.ts'
import { excerpt, grouped } from '#shared/wording.ts'
import { decode } from '../../../workspace/files.ts'
import type { Source } from '../define.ts'

const MOST_ENTRIES = 10_000
const NAMES_ARE_UTF8 = 0x800

export interface Packed {
  path: string
  /** Fails if they are more than it declared, or damaged. */
  bytes(): AsyncIterable<Buffer>
}

/** The files of a zip, or of a document that is one. Nothing is unpacked until their sizes and names have passed. */
export async function openArchive(source: Source): Promise<{ files: Packed[] } & Disposable> {
  const { name, content } = source
  const options: Options = { autoClose: false, decodeStrings: false }
  const zip = await ('file' in content
    ? yauzl.openPromise(content.file, options)
    : yauzl.fromBufferPromise(source.bytes(), options))
  try {
    if (zip.entryCount > MOST_ENTRIES)
      throw new Refusal(`${name} has more than ${grouped(MOST_ENTRIES)} files in it. Split it.`)
    const entries: Entry[] = await Array.fromAsync(zip.eachEntry())
    if (entries.reduce((sum, { uncompressedSize }) => sum + uncompressedSize, 0) > LARGEST_FILE)
      throw new Refusal(`${name} unpacks to more than the limit of ${megabytes(LARGEST_FILE)}. Split it.`)
    if (entries.some((entry) => entry.isEncrypted()))
      throw new Refusal(`${name} is locked with a password. Save a copy without one.`)
    const files = entries
      .map((entry) => ({ path: pathOf(entry, source), bytes: () => unpacked(zip, entry) }))
      .filter(({ path }) => !path.endsWith('/'))
    return { files, [Symbol.dispose]: () => zip.close() }
  } catch (error) {
    zip.close()
    throw error
  }
}

function pathOf({ generalPurposeBitFlag: flags, fileNameRaw, extraFields }: Entry, { name, encoding }: Source): string {
  // macOS writes UTF-8 and does not say so.
  const unflagged = flags & NAMES_ARE_UTF8 ? undefined : decode(fileNameRaw, encoding || 'utf-8')
  const path = (unflagged ?? yauzl.getFileNameLowLevel(flags, fileNameRaw, extraFields, false)).replaceAll('\\', '/')
  if (yauzl.validateFileName(path) !== null)
    throw new Refusal(
      `${name} names a file outside itself, "${excerpt(path)}", so it is not unpacked. Ask for a zip with plain names.`,
    )
  return path
}

async function* unpacked(zip: ZipFile, entry: Entry): AsyncGenerator<Buffer> {
  let sum = 0
  for await (const chunk of await zip.openReadStreamPromise(entry)) {
    sum = crc32(chunk, sum)
    yield chunk
  }
  if (sum !== entry.crc32) throw new Error('a file in it does not match its checksum')
}
