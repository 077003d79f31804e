import { STATUS_CODES } from 'node:http'
import { pipeline } from 'node:stream'
import { codeOf, Refusal, withoutEffect } from '#shared/errors.ts'
import { LIMITS, megabytes } from '#shared/limits.ts'
import { TryLater } from '#shared/run/context.ts'
import { own } from '#shared/value.ts'
import { excerpt } from '#shared/wording.ts'
import { decode } from '../../workspace/files.ts'
import type { Mask } from '../masking.ts'
import type { HttpReply } from './client.ts'
import { explained } from './faults.ts'
import { retryAfterMs } from './headers.ts'
import { UNPACKERS } from './unpacking.ts'

const FAILURE_BYTES = 64 * 1024
const FAILURE_EXCERPT = 500

/** HTML and XML may declare their charset themselves, within this many bytes. */
const HEAD_BYTES = 1024
const OWN_CHARSET = /<(?:\?xml|meta)\s[^>]*?(?:encoding|charset)\s*=\s*["']?([\w:.-]+)/i

async function* limited(chunks: AsyncIterable<Buffer>, host: string): AsyncGenerator<Buffer> {
  let size = 0
  for await (const chunk of chunks) {
    size += chunk.length
    if (size > LIMITS.outputBytes) {
      throw new Refusal(
        `The reply from ${host} is larger than the ${megabytes(LIMITS.outputBytes)} that one step can give.`,
      )
    }
    yield chunk
  }
}

/** The body as it arrives, unpacked. The limit holds both before and after unpacking. */
export async function* chunksOf({ url, headers, stream }: HttpReply): AsyncGenerator<Buffer> {
  const unpacker = own(UNPACKERS, headers['content-encoding']?.trim().toLowerCase() ?? '')?.()
  const arriving = limited(stream, url.host)
  try {
    // The pipeline's error comes out of its last stream.
    yield* unpacker
      ? limited(
          pipeline(arriving, unpacker, () => undefined),
          url.host,
        )
      : arriving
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
function charsetOf(bytes: Buffer, type = ''): string {
  const inHeader = /charset\s*=\s*["']?([\w:.-]+)/i.exec(type)?.[1]
  const inText = /html|xml/i.test(type) ? OWN_CHARSET.exec(bytes.toString('latin1', 0, HEAD_BYTES))?.[1] : undefined
  // A declaration that can be read as ASCII is not in UTF-16, whatever it says.
  const labels = [inHeader, inText?.replace(/^utf-16.*/i, 'utf-8')]
  return labels.find((label) => label && decode(new Uint8Array(), label) !== undefined) ?? 'UTF-8'
}

/** By its byte-order mark, `encoding` or its declared charset, else as UTF-8. It is not masked yet. */
export async function readText(reply: HttpReply, encoding?: string): Promise<string> {
  const type = reply.headers['content-type']
  const bytes = await readBytes(reply)
  const charset = encoding || charsetOf(bytes, type)
  const text = decode(bytes, charset)
  if (text !== undefined && !text.includes('\0')) return text
  const answered = `${reply.url.host} answered with status ${reply.status}`
  throw new Refusal(
    text === undefined && /^text\/|json|xml\b|javascript|yaml/i.test(type ?? '')
      ? `${answered} and text that is not ${charset}. In Call an API, set "encoding" to the one that it is in, such as windows-1252.`
      : `${answered} and binary data (${type ?? 'of no stated type'}), but a step can only take text.`,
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
  return withoutEffect(afterMs > 0 ? new TryLater(message, afterMs) : new Error(message), reply.isTurnedDown)
}
