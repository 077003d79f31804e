import type { IncomingMessage } from 'node:http'
import { MIMEType } from 'node:util'
import { HTTPException } from 'hono/http-exception'
import type { RunFiles } from '#shared/files/access.ts'
import type { FileRecord } from '#shared/files/record.ts'
import { LIMITS, megabytes } from '#shared/limits.ts'
import { type Json, jsonOf } from '#shared/value.ts'
import { decode } from '../../workspace/files.ts'
import { jsonIn, refuse, refuseTooLarge, unpacked } from '../requests.ts'
import type { Admitted } from './visit.ts'

/** For a body with files. */
export const LARGEST_UPLOAD = 25 * 1024 * 1024
const MOST_FILES = 100
/** Of all the large bodies that are being dealt with. Small ones always find room, so that large ones cannot shut them out. */
const ROOM = 100 * 1024 * 1024
const SMALL = 64 * 1024

const TEXT_TYPES = /^text\/|[/+](json|xml|x-www-form-urlencoded|x-ndjson|yaml)$/

export type Part = [name: string, value: string | File]
export type Body =
  { kind: 'text'; text: string; data: Json } | { kind: 'fields'; parts: Part[] } | { kind: 'file'; file: File }

function typeOf({ headers }: IncomingMessage): MIMEType {
  try {
    return new MIMEType(headers['content-type'] || 'text/plain')
  } catch {
    return refuse(400, 'The Content-Type header cannot be read.')
  }
}

/** Reads bodies within their limits of size and time, and of the memory that they take together. */
export class BodyReader {
  #held = 0

  /** Its room is given back when `done` resolves. What comes after a refusal is thrown away. */
  read(request: IncomingMessage, stallMs: number, done: Promise<unknown>): Promise<Buffer> {
    const limit = TEXT_TYPES.test(typeOf(request).essence) ? LIMITS.fileBytes : LARGEST_UPLOAD
    const tooLarge = (): Error =>
      new HTTPException(413, { message: `The body passes the limit of ${megabytes(limit)}.` })
    const brokenOff = (): Error => new HTTPException(408, { message: 'The sender stopped before the end of the body.' })
    if (Number(request.headers['content-length']) > limit) throw tooLarge()
    if (request.destroyed) throw brokenOff()
    return new Promise((resolve, reject) => {
      // One buffer, since a sender may cut a body into single bytes, and each piece that is kept costs hundreds.
      let bytes = Buffer.alloc(0)
      let [size, held] = [0, 0]
      const stall = setTimeout(() => fail(brokenOff()), stallMs)
      const take = (chunk: Buffer): void => {
        stall.refresh()
        const needed = size + chunk.length
        if (needed > bytes.length) bytes = Buffer.concat([bytes], Math.min(Math.max(needed, 2 * size), limit))
        chunk.copy(bytes, size)
        size = needed
        if (size > SMALL) [this.#held, held] = [this.#held + size - held, size]
        if (size > limit) fail(tooLarge())
        else if (held > 0 && this.#held > ROOM)
          fail(new HTTPException(429, { message: 'Too many large bodies were coming in at once.' }))
      }
      function fail(error: Error): void {
        clearTimeout(stall)
        request.off('data', take)
        bytes = Buffer.alloc(0)
        reject(error)
      }
      void done.then(() => {
        this.#held -= held
      })
      request.on('data', take)
      request.once('error', () => fail(brokenOff()))
      request.once('end', () => {
        clearTimeout(stall)
        resolve(bytes.subarray(0, size))
        // The request's listeners would keep it for as long as its caller waits.
        bytes = Buffer.alloc(0)
      })
    })
  }
}

async function partsOf(bytes: Uint8Array<ArrayBuffer>, type: string): Promise<Part[]> {
  const form = await new Response(bytes, { headers: { 'content-type': type } })
    .formData()
    .catch(() => refuse(400, 'The body is not a whole form, as its Content-Type says.'))
  // A browser sends a nameless, empty file for a field where none was chosen.
  const parts = [...form].filter(([, value]) => typeof value === 'string' || value.name !== '' || value.size > 0)
  if (parts.filter(([, value]) => typeof value !== 'string').length > MOST_FILES)
    refuse(413, `The body passes the limit of ${MOST_FILES} files.`)
  if (parts.reduce((sum, [name, value]) => sum + name.length + String(value).length, 0) > LIMITS.fileBytes)
    refuseTooLarge()
  return parts
}

export async function bodyOf({ request, header, raw, mask }: Admitted): Promise<Body> {
  const type = typeOf(request)
  const bytes = (await unpacked(await raw(), header('content-encoding'))) as Uint8Array<ArrayBuffer>
  const fields = async (): Promise<Body> => ({
    kind: 'fields',
    parts: (await partsOf(bytes, String(type))).map(([name, value]) => [
      mask.text(name),
      typeof value === 'string' ? mask.text(value) : value,
    ]),
  })
  if (type.essence === 'multipart/form-data') return fields()
  if (bytes.length === 0) return { kind: 'text', text: '', data: null }
  if (!TEXT_TYPES.test(type.essence)) return { kind: 'file', file: new File([bytes], 'body', { type: type.essence }) }

  const charset = type.params.get('charset') ?? 'UTF-8'
  const text = mask.text(
    decode(bytes, charset) ?? refuse(400, 'The body is not text in its charset, or else in UTF-8.'),
  )
  if (/(^|\+)json$/.test(type.subtype)) return { kind: 'text', text, data: jsonIn(text) }
  // Whatever type the body claims, since curl calls everything a form unless it is told.
  const data = jsonOf(text)
  return data === null && type.subtype === 'x-www-form-urlencoded'
    ? fields()
    : { kind: 'text', text, data: data ?? text }
}

export async function storeFile(files: Pick<RunFiles, 'write'>, file: File): Promise<FileRecord> {
  return files.write({ name: file.name, type: file.type, bytes: await file.bytes() })
}
