import { STATUS_CODES } from 'node:http'
import { pipeline } from 'node:stream'
import { codeOf, Refusal, StepwellError, withoutEffect } from '#shared/errors.ts'
import { LARGEST_FILE } from '#shared/files/record.ts'
import { LIMITS, megabytes } from '#shared/limits.ts'
import { TryLater } from '#shared/run/context.ts'
import { own } from '#shared/value.ts'
import { excerpt } from '#shared/wording.ts'
import { decode } from '../../workspace/files.ts'
import type { Mask } from '../masking.ts'
import type { HttpReply } from './client.ts'
import { explained } from './faults.ts'
import { isRateLimit, retryAfterMs } from './headers.ts'
import { UNPACKERS } from './unpacking.ts'

const FAILURE_BYTES = 64 * 1024
const FAILURE_EXCERPT = 500

/** HTML and XML may declare their charset themselves, within this many bytes. */
const HEAD_BYTES = 1024
const OWN_CHARSET = /<(?:\?xml|meta)\s[^>]*?(?:encoding|charset)\s*=\s*["']?([\w:.-]+)/i

function tooLarge(host: string, limit: number): Refusal {
  const what = limit === LARGEST_FILE ? 'a file in a run can be' : 'one step can give'
  return new Refusal(`The reply from ${host} is larger than the ${megabytes(limit)} that ${what}.`)
}

async function* limited(chunks: AsyncIterable<Buffer>, host: string, limit: number): AsyncGenerator<Buffer> {
  let size = 0
  for await (const chunk of chunks) {
    size += chunk.length
    if (size > limit) throw tooLarge(host, limit)
    yield chunk
  }
}

/** The body as it arrives, unpacked. The limit holds both before and after unpacking. */
export async function* chunksOf(
  { url, headers, stream }: HttpReply,
  limit: number = LIMITS.outputBytes,
): AsyncGenerator<Buffer> {
  const unpacker = own(UNPACKERS, headers['content-encoding']?.trim().toLowerCase() ?? '')?.()
  const arriving = limited(stream, url.host, limit)
  try {
    // The pipeline's error comes out of its last stream.
    const unpacked = unpacker && pipeline(arriving, unpacker, () => undefined)
    for await (const chunk of unpacked ? limited(unpacked, url.host, limit) : arriving) {
      // Only once a piece has come, since the reply to a HEAD has a length and no body.
      if (Number(headers['content-length']) > limit) throw tooLarge(url.host, limit)
      yield chunk
    }
  } catch (error) {
    // A reply with no body may still be labelled as compressed.
    if (unpacker?.bytesWritten === 0 && codeOf(error) === 'Z_BUF_ERROR') return
    throw explained(`The reply from ${url.host} broke off`, error)
  } finally {
    if (!stream.readableEnded) stream.destroy()
  }
}

async function readBytes(reply: HttpReply, enough = Number.POSITIVE_INFINITY): Promise<Buffer> {
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of chunksOf(reply)) {
    chunks.push(chunk)
    size += chunk.length
    if (size >= enough) break
  }
  return Buffer.concat(chunks)
}

/** A label that names no charset declares nothing. */
export function charsetOf(bytes: Buffer, type = ''): string {
  const inHeader = /charset\s*=\s*["']?([\w:.-]+)/i.exec(type)?.[1]
  const inText = /html|xml/i.test(type) ? OWN_CHARSET.exec(bytes.toString('latin1', 0, HEAD_BYTES))?.[1] : undefined
  // A declaration that can be read as ASCII is not in UTF-16, whatever it says.
  const labels = [inHeader, inText?.replace(/^utf-16.*/i, 'utf-8')]
  return labels.find((label) => label && decode(new Uint8Array(), label) !== undefined) ?? 'UTF-8'
}

export function isTextType(type = ''): boolean {
  return /^text\/|json|\bxml\b|javascript|yaml/i.test(type)
}

/** By its byte-order mark, `encoding` or its declared charset, else as UTF-8. Undefined if it is not meant as text. */
export function textOf({ url, status, headers }: HttpReply, bytes: Buffer, encoding?: string): string | undefined {
  const type = headers['content-type']
  const charset = encoding || charsetOf(bytes, type)
  const text = decode(bytes, charset)
  if (text !== undefined || !isTextType(type)) return text?.includes('\0') ? undefined : text
  throw new Refusal(
    `${url.host} answered with status ${status} and text that is not ${charset}. In Call an API, set "encoding" to the one that it is in, such as windows-1252.`,
  )
}

/** For where a file is of no use. It is not masked yet. */
export async function readText(reply: HttpReply, encoding?: string): Promise<string> {
  const text = textOf(reply, await readBytes(reply), encoding)
  if (text !== undefined) return text
  const type = reply.headers['content-type'] ?? 'of no stated type'
  throw new Refusal(
    `${reply.url.host} answered with status ${reply.status} and binary data (${type}), and not with text.`,
  )
}

/** The error for a status of 400 or more, with the start of the body. */
export async function failureOf(reply: HttpReply, mask: Mask, subject = reply.url.host): Promise<Error> {
  const { status, headers } = reply
  const bytes = await readBytes(reply, FAILURE_BYTES).catch(() => Buffer.alloc(0))
  // As a stream, since it may have been cut in the middle of a character.
  const text = new TextDecoder(charsetOf(bytes, headers['content-type'])).decode(bytes, { stream: true })
  const said = text.includes('\0') ? '' : excerpt(mask.text(text), FAILURE_EXCERPT)
  const answer = `${status} ${STATUS_CODES[status] ?? ''}`.trim()
  const message = `${subject} answered with status ${answer}${said ? `: ${said}` : '.'}`
  const afterMs = retryAfterMs(headers['retry-after'])
  if (status === 401)
    return withoutEffect(new StepwellError(message, { code: 'credentials_refused', details: {} }), reply.isTurnedDown)
  if (isRateLimit(reply))
    return withoutEffect(new TryLater(message, afterMs, { code: 'server_busy', details: {} }), reply.isTurnedDown)
  return withoutEffect(afterMs > 0 ? new TryLater(message, afterMs) : new Error(message), reply.isTurnedDown)
}
