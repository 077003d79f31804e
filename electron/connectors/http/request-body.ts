import { randomUUID } from 'node:crypto'
import { openAsBlob } from 'node:fs'
import { FormData } from 'undici'
import { present } from '#shared/errors.ts'
import { type RunFiles, refuseFiles } from '#shared/files/access.ts'
import { type FileRecord, fileOf, filesIn, filesInText } from '#shared/files/record.ts'
import { type Json, type JsonObject, jsonOf, toText, toValue } from '#shared/value.ts'
import type { HttpRequest } from './client.ts'

export type Content = {
  body?: string
  json?: Json
  form?: JsonObject
  /** The form is sent in parts even with no file in it. */
  isMultipart?: boolean
  /** The parts of a multipart/related body: files, texts and JSON. */
  related?: Json[]
  /** The step's input, which POST, PUT and PATCH send when they have no body. */
  input?: string
}

/** A multipart form has no type here, since undici writes that. */
type Body = Pick<HttpRequest, 'headers' | 'body'>

const SENDS_INPUT = new Set(['POST', 'PUT', 'PATCH'])

function typed(type: string, body: Body['body']): Body {
  return { headers: { 'content-type': type }, body }
}

/** It is read from the disk as it is sent. */
async function blobOf(record: FileRecord, files: RunFiles | undefined): Promise<{ blob: Blob; name: string }> {
  const { path, name, type } = await present(files, 'The run’s files').open(record)
  return { blob: await openAsBlob(path, { type }), name }
}

function refuseInside(found: FileRecord[], files: RunFiles | undefined): void {
  const cure = 'Make it a field of "form", or the whole "body". To send only its name, write .name after it.'
  refuseFiles(files, found, `cannot be sent inside text or JSON. ${cure}`)
}

/** A list gives its field once for each item, and null leaves it out. */
async function formBody(form: JsonObject, isMultipart: boolean, files: RunFiles | undefined): Promise<Body> {
  const fields = Object.entries(form).flatMap(([name, value]) =>
    (Array.isArray(value) ? value : [value])
      .filter((item) => item !== null)
      .map((item) => ({ name, text: toText(item), file: fileOf(toValue(item)) })),
  )
  refuseInside(filesInText(...fields.flatMap(({ text, file }) => (file ? [] : text))), files)
  if (!isMultipart && !fields.some(({ file }) => file)) {
    const pairs = fields.map(({ name, text }): [string, string] => [name, text])
    return typed('application/x-www-form-urlencoded', new URLSearchParams(pairs).toString())
  }
  const body = new FormData()
  for (const { name, text, file } of fields) {
    const part = file && (await blobOf(file, files))
    if (part) body.append(name, part.blob, part.name)
    else body.append(name, text)
  }
  return { headers: {}, body }
}

async function relatedBody(parts: Json[], files: RunFiles | undefined): Promise<Body> {
  const boundary = randomUUID()
  const pieces: (string | Blob)[] = []
  for (const part of parts) {
    const file = fileOf(toValue(part))
    if (!file) refuseInside(filesIn(part), files)
    const usual = `${typeof part === 'string' ? 'text/plain' : 'application/json'}; charset=UTF-8`
    const content = file ? (await blobOf(file, files)).blob : new Blob([toText(part)], { type: usual })
    pieces.push(`--${boundary}\r\nContent-Type: ${content.type || 'application/octet-stream'}\r\n\r\n`, content, '\r\n')
  }
  return typed(`multipart/related; boundary=${boundary}`, new Blob([...pieces, `--${boundary}--`]))
}

export async function requestBody(
  { body, json, form, isMultipart = false, related, input }: Content,
  method: string,
  files: RunFiles | undefined,
): Promise<Body> {
  if (related) return relatedBody(related, files)
  if (form !== undefined) return formBody(form, isMultipart, files)
  if (json !== undefined) {
    const text = JSON.stringify(json)
    refuseInside(text.includes('$file') ? filesIn(json) : [], files)
    return typed('application/json', text)
  }
  const text = body ?? (SENDS_INPUT.has(method) ? input : undefined)
  if (!text) return { headers: {} }
  const file = files && fileOf({ text, data: null })
  if (file) {
    const { blob } = await blobOf(file, files)
    return typed(blob.type || 'application/octet-stream', blob)
  }
  refuseInside(filesInText(text), files)
  const isJson = /^\s*[[{]/.test(text) && jsonOf(text) !== null
  return typed(isJson ? 'application/json' : 'text/plain; charset=utf-8', text)
}
