import { z } from 'zod'
import { type FileRecord, isHash } from '../files/record.ts'
import type { JsonObject } from '../value.ts'
import { gives, run, text } from './call.ts'

/** Nothing of the file itself reaches the window. A picture is drawn anew, as a `data:` address. */
export type FilePreview =
  | { kind: 'picture'; address: string; pages: number }
  | { kind: 'table'; rows: JsonObject[]; count: number }
  | { kind: 'text'; text: string }
  | { kind: 'none' }

export const UPLOAD_PIECE_BYTES = 4 * 1024 * 1024

const file = z.object({ $file: text.refine(isHash), name: text, type: text, size: z.number() })
const bytes = z.custom<Uint8Array>((value) => ArrayBuffer.isView(value) && value.byteLength <= UPLOAD_PIECE_BYTES)

/** With no run, it is one that was uploaded. */
export const heldFile = { file, run: run.optional() }

export const FILE_VALUE_CALLS = {
  /** One piece of a file that the person has dropped or chosen. The answer to the last is the file. */
  'files.upload': gives<FileRecord | null>()({ id: text, name: text, bytes, isLast: z.boolean() }),
  /** With `line`, a document with no pages is shown as its text from there on. */
  'files.preview': gives<FilePreview>()({ ...heldFile, page: z.int().positive(), line: z.int().positive().optional() }),
  /** A file of the run's workspace, which can then be looked at as one that was uploaded. */
  'files.cited': gives<FileRecord>()({ run, path: text }),
}
