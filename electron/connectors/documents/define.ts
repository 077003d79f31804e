import type { FormatName } from '#shared/file-formats.ts'
import type { FileRecord } from '#shared/files/record.ts'
import type { Note } from '#shared/run/events.ts'
import type { Field } from '#shared/schema/fields.ts'
import type { Json, Value } from '#shared/value.ts'
import type { CsvStyle } from './csv-write.ts'

/** The settings of a step that readers go by. */
export interface ReadOptions {
  encoding?: string
  fields?: readonly Field[]
  /** Of a workbook. */
  sheet?: string
  /** Where a page came from, which makes its links whole. */
  url?: string
  each?: string
  select?: readonly { name: string; value: string }[]
}

/** `file` is a real path, which spares the main process the bytes. */
export type Content = { file: string } | { bytes: Uint8Array } | { text: string }

/** `name` is what messages call it. Its format is `as`, or else what its name or its media `type` says. */
export type Document = Content & ReadOptions & { name: string; type?: string; as?: FormatName; unpackTo?: string }

/** A file inside another, such as an attachment. */
export type Inner = { name: string; type?: string; bytes: Iterable<Uint8Array> | AsyncIterable<Uint8Array> }

/** What a reader works from. */
export interface Source extends ReadOptions {
  name: string
  content: Content
  /** With `text`, no data is wanted. */
  as?: FormatName
  bytes(): Buffer
  /** Refuses what is not text. `declared` is an encoding that the file names itself. */
  text(declared?: string): string
  /** Gives the record to put in the data. Only for a format that `holdsFiles`. */
  keep(file: Inner): Promise<FileRecord>
  /** For the receipt. All that is left out or in doubt is a `warning`. */
  note(kind: 'notice' | 'warning', message: string): void
  /** Starts the limit on time afresh. Call it after each page, or the like. */
  progress(): void
}

/** `pages` has the text of each page, where the format has pages. */
export type Reading = Value & { pages?: string[] }

/**
 * It runs in a child process, under a cap on memory and time. A `Refusal` is shown as it is. Any other error is taken
 * to mean that the file is damaged or wrongly named.
 *
 * @example
 * export const readToml: Reader = (source) => ({ text: source.text(), data: parse(source.text()) })
 */
export type Reader = (source: Source) => Reading | Promise<Reading>

export type Read = Reading & { notes?: Note[] }

/** `page` counts from 1, and `longestSide` is in pixels. */
export type Drawing = { page?: number; longestSide: number }
export type Drawn = { bytes: Uint8Array; type: 'image/jpeg'; pages: number }

/** `style` is that of the CSV file that is added to, if it has a header. */
export type Formatting = { name: string; value: Value; append?: boolean; style?: CsvStyle }

/** Gives the whole file, or with `append` the text that is added. `content` is the value's data, or else its text. */
export type Writer = (content: Json, job: Formatting) => string | Uint8Array | Promise<Uint8Array>
