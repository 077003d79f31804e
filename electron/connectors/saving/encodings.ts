import fs from 'node:fs'
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js'
import { codeOf, Refusal } from '#shared/errors.ts'

export type Encoding = NonNullable<ReturnType<typeof getBOMEncoding>>

export const HEAD_BYTES = 64 * 1024

/** The encoding that a file's byte-order mark names, if it has one. A file that is not text is refused. */
export function markOf(head: Buffer, name: string): Encoding | undefined {
  const mark = getBOMEncoding(head) ?? undefined
  if (!mark && head.includes(0))
    throw new Refusal(`${name} is not a text file, and saving text to it would damage it. Choose another name.`)
  return mark
}

export function encode(text: string, encoding: Encoding = 'utf-8'): Buffer {
  if (encoding === 'utf-8') return Buffer.from(text)
  const bytes = Buffer.from(text, 'utf16le')
  return encoding === 'utf-16le' ? bytes : bytes.swap16()
}

export function isAscii(text: string): boolean {
  return Buffer.byteLength(text) === text.length
}

export async function isUtf8File(file: string): Promise<boolean> {
  const decoder = new TextDecoder('utf-8', { fatal: true })
  try {
    for await (const chunk of fs.createReadStream(file)) decoder.decode(chunk, { stream: true })
    decoder.decode()
    return true
  } catch (error) {
    if (codeOf(error) === 'ERR_ENCODING_INVALID_ENCODED_DATA') return false
    throw error
  }
}
