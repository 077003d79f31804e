import { Refusal } from '#shared/errors.ts'
import type { Field } from '#shared/schema/fields.ts'
import type { Value } from '#shared/value.ts'
import { decode } from '../../workspace/files.ts'
import { inChild } from '../processes/pool.ts'
import { parseDocument, parserFor } from './parse.ts'

export type Document = { bytes: Uint8Array; name: string; encoding?: string; fields?: readonly Field[] }

/** A file's text and, where its extension names a format, its data. */
export async function readDocument(document: Document, signal: AbortSignal): Promise<Value & { warnings?: string[] }> {
  const { bytes, name, encoding = 'utf-8', fields = [] } = document
  if (/\.pdf$/i.test(name)) return { text: await inChild('pdf', { bytes, name }, signal), data: null }
  const text = decode(bytes, encoding)
  if (text === undefined) {
    throw new Refusal(
      `${name} is not ${encoding} text. Set the step’s "encoding" to the one it was saved in, such as windows-1252 or utf-16le.`,
    )
  }
  if (!parserFor(name)) return { text, data: null }
  const job = { text, name, fields }
  const { data, warnings } =
    text.length > longestInPlace(name) ? await inChild('parse', job, signal) : parseDocument(job)
  return { text, data, ...(warnings.length > 0 && { warnings }) }
}

/** About what each parser gets through in 30 ms. */
export function longestInPlace(name: string): number {
  return /\.ya?ml$/i.test(name) ? 16_000 : /\.json$/i.test(name) ? 1_000_000 : 64_000
}
