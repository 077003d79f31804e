import type { FilePreview } from '#shared/api/file-values.ts'
import { Refusal } from '#shared/errors.ts'
import { fileFormats, knownFormat } from '#shared/file-formats.ts'
import type { OpenFile } from '#shared/files/access.ts'
import { isObject, type JsonObject } from '#shared/value.ts'
import { clipped } from '#shared/wording.ts'
import { drawDocument, readDocument } from '../../connectors/documents/read-document.ts'
import { previewData } from '../runs/value-previews.ts'

const LONGEST_SIDE = 1400
const MOST_ROWS = 200
const LONGEST_TEXT = 20_000
/** The readers' own caps on time and memory end a look that would never be done. */
const { signal } = new AbortController()
/** A look at a larger document would keep the runs' readers waiting. */
const LARGEST_READ = 20 * 1024 * 1024

export async function previewOf(
  { path: file, name, type, size }: OpenFile,
  page: number,
  line?: number,
): Promise<FilePreview> {
  const format = knownFormat(name, type) ?? (type.startsWith('text/') ? 'text' : 'binary')
  const { isText, isReadOnRequest } = fileFormats[format]
  if (format === 'picture' || format === 'pdf') {
    const drawn = await drawDocument({ file, name, type }, { page, longestSide: LONGEST_SIDE }, signal)
    const address = `data:${drawn.type};base64,${Buffer.from(drawn.bytes).toString('base64')}`
    return { kind: 'picture', address, pages: drawn.pages }
  }
  if (size > LARGEST_READ || (!isText && isReadOnRequest)) return { kind: 'none' }
  const { text, data } = await readDocument({ file, name, type }, signal).catch((error) => {
    if (format !== 'workbook' || !(error instanceof Refusal)) throw error
    // One with formulas that have no result gives no rows, but has a text.
    return readDocument({ file, name, type, as: 'text' }, signal)
  })
  if (line !== undefined)
    return { kind: 'text', text: clipped(['…', ...text.split('\n').slice(line - 1)].join('\n'), LONGEST_TEXT) }
  if (!Array.isArray(data) || data.length === 0 || !data.every(isObject))
    return { kind: 'text', text: clipped(text, LONGEST_TEXT) }
  return { kind: 'table', rows: previewData(data.slice(0, MOST_ROWS)) as JsonObject[], count: data.length }
}
