import { STATUS_CODES } from 'node:http'
import { pipeline, type Transform } from 'node:stream'
import zlib from 'node:zlib'
import { Refusal, withoutEffect } from '#shared/errors.ts'
import { LIMITS, megabytes } from '#shared/limits.ts'
import { TryLater } from '#shared/run/context.ts'
import { own } from '#shared/value.ts'
import { excerpt } from '#shared/wording.ts'
import { decode } from '../../workspace/files.ts'
import type { Mask } from '../masking.ts'
import type { HttpReply } from './client.ts'
import { explained } from './faults.ts'
import { retryAfterMs } from './headers.ts'

// Without these an empty body that is labelled as compressed would be an error.
const LENIENT = { finishFlush: zlib.constants.Z_SYNC_FLUSH }
const LENIENT_BROTLI = { finishFlush: zlib.constants.BROTLI_OPERATION_FLUSH }

const UNPACKERS: Record<string, () => Transform> = {
  gzip: () => zlib.createUnzip(LENIENT),
  'x-gzip': () => zlib.createUnzip(LENIENT),
  deflate: () => zlib.createUnzip(LENIENT),
  br: () => zlib.createBrotliDecompress(LENIENT_BROTLI),
  zstd: () => zlib.createZstdDecompress(),
}

const FAILURE_BYTES = 64 * 1024
const FAILURE_EXCERPT = 500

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
  const unpacker = own(UNPACKERS, headers['content-encoding']?.trim().toLowerCase() ?? '')
  const arriving = limited(stream, url.host)
  try {
    // The pipeline's error comes out of its last stream.
    yield* unpacker
      ? limited(
          pipeline(arriving, unpacker(), () => undefined),
          url.host,
        )
      : arriving
  } catch (error) {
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

/** Undefined if the bytes are not text. */
function textOf(bytes: Buffer, type = ''): string | undefined {
  const byMark = own({ fffe: 'utf-16le', feff: 'utf-16be' }, bytes.toString('hex', 0, 2))
  const charset = /charset\s*=\s*["']?([\w:.-]+)/i.exec(type)?.[1] ?? byMark
  const saysText = /^text\/|json|xml\b|javascript|yaml/i.test(type)
  // One stray byte should not cost a whole page.
  const text = decode(bytes, charset) ?? (saysText ? decodeLoosely(bytes, charset) : undefined)
  return text?.includes('\0') ? undefined : text
}

function decodeLoosely(bytes: Buffer, charset: string | undefined): string {
  const isKnown = decode(new Uint8Array(), charset) !== undefined
  return new TextDecoder(isKnown ? charset : 'utf-8').decode(bytes)
}

/** By the declared charset, else as UTF-8. It is not masked yet. */
export async function readText(reply: HttpReply): Promise<string> {
  const type = reply.headers['content-type']
  const text = textOf(await readBytes(reply), type)
  if (text !== undefined) return text
  throw new Refusal(
    `${reply.url.host} answered with status ${reply.status} and binary data (${type ?? 'of no stated type'}), but a step can only take text.`,
  )
}

/** The error for a status of 400 or more, with the start of the body. */
export async function failureOf(reply: HttpReply, mask: Mask, subject = reply.url.host): Promise<Error> {
  const { status, headers } = reply
  const bytes = await readBytes(reply, FAILURE_BYTES).catch(() => Buffer.alloc(0))
  const said = excerpt(mask.text(textOf(bytes, headers['content-type']) ?? ''), FAILURE_EXCERPT)
  const answer = `${status} ${STATUS_CODES[status] ?? ''}`.trim()
  const message = `${subject} answered with status ${answer}${said ? `: ${said}` : '.'}`
  const afterMs = retryAfterMs(headers['retry-after'])
  return withoutEffect(afterMs > 0 ? new TryLater(message, afterMs) : new Error(message), reply.isTurnedDown)
}
