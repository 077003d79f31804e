import { unescape as percentDecoded } from 'node:querystring'
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js'
import type { RunFiles } from '#shared/files/access.ts'
import { type FileRecord, LARGEST_FILE } from '#shared/files/record.ts'
import { LIMITS } from '#shared/limits.ts'
import { decode } from '../../workspace/files.ts'
import type { Mask } from '../masking.ts'
import { chunksOf, isTextType, textOf } from './body.ts'
import type { HttpReply } from './client.ts'

/** These are files even where their bytes would pass for text, as a PDF's may. */
const FILE_TYPES = /^(image|audio|video|font)\/|^application\/(pdf|zip)\b/i

/** Where an address ends in one of these, it names the server's program and not the file. */
const PROGRAM = /\.(php\d?|aspx?|ashx|jsp|cgi|do)$/i

/** The name that the server gives it, or else the last part of its address. */
function nameOf({ url, headers }: HttpReply): string {
  const disposition = headers['content-disposition'] ?? ''
  const encoded = /filename\*\s*=\s*utf-8'[^']*'([^;\s]+)/i.exec(disposition)?.[1]
  if (encoded) return percentDecoded(encoded)
  const [, quoted, bare] = /filename\s*=\s*(?:"([^"]+)"|([^;\s"]+))/i.exec(disposition) ?? []
  const plain = quoted ?? bare
  // Headers are read as Latin-1, but most servers write names in UTF-8.
  if (plain) return decode(Buffer.from(plain, 'latin1')) ?? plain
  return percentDecoded(url.pathname.split('/').findLast(Boolean) ?? 'download').replace(PROGRAM, '')
}

/** A reply's text, not masked yet, or else its bytes as a file. No more is held in memory than a text could be. */
export async function readContent(
  reply: HttpReply,
  { files, mask, encoding }: { files: RunFiles; mask: Mask; encoding: string | undefined },
): Promise<string | FileRecord> {
  const { 'content-type': type = '', 'content-disposition': disposition = '', 'content-length': length } = reply.headers
  // An export that is too large for a text can still be saved. A page or an API's answer is of use only as text.
  const mayOutgrow = !isTextType(type) || /^attachment/i.test(disposition) || /csv/i.test(type)
  const chunks = chunksOf(reply, mayOutgrow ? LARGEST_FILE : LIMITS.outputBytes)
  const held: Buffer[] = []
  let size = 0

  function isSureFile(first: Buffer, latest: Buffer): boolean {
    if (size > LIMITS.outputBytes || Number(length) > LIMITS.outputBytes) return true
    if (isTextType(type) || encoding) return false
    // UTF-16 is the one text that has NULs, and its mark may come in two pieces.
    const mayBeUtf16 = first.length < 2 || getBOMEncoding(first) !== null || /utf-16/i.test(type)
    return FILE_TYPES.test(type) || (!mayBeUtf16 && latest.includes(0))
  }
  async function* allBytes(): AsyncGenerator<Buffer> {
    yield* held.splice(0)
    yield* chunks
  }

  try {
    for (;;) {
      const { done, value } = await chunks.next()
      if (done) {
        const text = textOf(reply, Buffer.concat(held), encoding)
        if (text !== undefined) return text
        break
      }
      held.push(value)
      size += value.length
      if (isSureFile(held[0] ?? value, value)) break
    }
    return await files.write({ name: mask.text(nameOf(reply)), type, bytes: allBytes() })
  } finally {
    await chunks.return(undefined)
  }
}
