import { MIMEType } from 'node:util'
import type { HttpBindings } from '@hono/node-server'
import type { Context } from 'hono'
import { HTTPException } from 'hono/http-exception'
import type { ClientErrorStatusCode } from 'hono/utils/http-status'
import type { z } from 'zod'
import { messageOf, present } from '#shared/errors.ts'
import { LIMITS, megabytes } from '#shared/limits.ts'
import { explainIssue } from '#shared/schema/schemas.ts'
import { isObject, type Json, own, parseJson } from '#shared/value.ts'
import { excerpt } from '#shared/wording.ts'
import { UNPACKERS } from '../connectors/http/unpacking.ts'
import type { Service } from '../service/service.ts'
import { decode } from '../workspace/files.ts'
import { isFolder, workspaceAt } from '../workspace/paths.ts'

/** What the API is offered from. Its supervisor has to be on. */
export interface ApiHost {
  service: Service
  /** The workspace of a request that names none. */
  workspace(): string
}

export type ApiEnv = { Bindings: HttpBindings & ApiHost & { closing: AbortSignal } }
export type Exchange = Context<ApiEnv>

export function refuse(status: ClientErrorStatusCode, message: string): never {
  throw new HTTPException(status, { message })
}

/** Fires when the caller has left or the server closes, after which the database may be closed too. */
export function leaving({ req, env }: Exchange): AbortSignal {
  return AbortSignal.any([req.raw.signal, env.closing])
}

export function workspaceOf({ req, env }: Exchange): string {
  const named = req.query('workspace')
  if (named === undefined) return env.workspace()
  const folder = env.service.workspaces.now(isFolder(named) ? workspaceAt(named) : named)
  if (folder === env.workspace() || env.service.workspaces.isKnown(folder)) return folder
  return refuse(404, `${excerpt(named, 200)} has not been opened as a workspace.`)
}

export function flagOf({ req }: Exchange, name: string): boolean {
  const value = req.query(name)?.toLowerCase() ?? 'false'
  if (!['true', 'false', ''].includes(value)) refuse(400, `"${name}" needs true or false.`)
  return value !== 'false'
}

export function countOf(text: string, name: string): number {
  return /^\d{1,9}$/.test(text) ? Number(text) : refuse(400, `"${name}" needs a whole number.`)
}

export function mediaTypeOf({ req }: Exchange): MIMEType {
  try {
    return new MIMEType(req.header('content-type') || 'text/plain')
  } catch {
    return refuse(400, 'The Content-Type header cannot be read.')
  }
}

export function refuseTooLarge(): never {
  return refuse(413, `The body passes the limit of ${megabytes(LIMITS.fileBytes)}.`)
}

/** The limit on a body holds after unpacking too. */
export async function unpacked(sent: Uint8Array, contentEncoding = ''): Promise<Uint8Array> {
  const encoding = contentEncoding.trim().toLowerCase() || 'identity'
  if (encoding === 'identity' || sent.length === 0) return sent
  const unpacker =
    own(UNPACKERS, encoding) ??
    refuse(415, `A body in "${excerpt(encoding)}" cannot be unpacked. Use one of ${Object.keys(UNPACKERS).join(', ')}.`)
  const chunks: Buffer[] = []
  let size = 0
  try {
    for await (const chunk of unpacker().end(sent)) {
      size += chunk.length
      if (size > LIMITS.fileBytes) break
      chunks.push(chunk)
    }
  } catch {
    refuse(400, `The body is not whole ${encoding} data, as its Content-Encoding says.`)
  }
  return size > LIMITS.fileBytes ? refuseTooLarge() : Buffer.concat(chunks)
}

export async function textOf(exchange: Exchange): Promise<string> {
  const charset = mediaTypeOf(exchange).params.get('charset') ?? 'UTF-8'
  const sent = new Uint8Array(await exchange.req.arrayBuffer())
  const text = decode(await unpacked(sent, exchange.req.header('content-encoding')), charset)
  return text ?? refuse(400, `The body is not ${excerpt(charset)} text.`)
}

export function jsonIn(text: string): Json {
  try {
    return parseJson(text)
  } catch (error) {
    return refuse(400, `The body is not JSON: ${messageOf(error)}.`)
  }
}

/** Whatever type the body claims, since curl calls everything a form unless it is told. */
export async function bodyOf<T>(exchange: Exchange, schema: z.ZodType<T>): Promise<T> {
  const body = jsonIn(await textOf(exchange))
  if (!isObject(body)) refuse(400, 'The body needs to be a JSON object.')
  const result = schema.safeParse(body)
  return result.success ? result.data : refuse(400, explainIssue(present(result.error.issues[0])).message)
}
