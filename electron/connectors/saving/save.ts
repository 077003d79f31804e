import fs from 'node:fs'
import { codeOf, Refusal, StepwellError, withoutEffect } from '#shared/errors.ts'
import { fileFormats, formatOf } from '#shared/file-formats.ts'
import type { OpenFile } from '#shared/files/access.ts'
import type { Added } from '#shared/run/files.ts'
import { KEPT, NO_FILE, type SaveLog, UNREAD } from '#shared/run/saves.ts'
import type { Value } from '#shared/value.ts'
import { fileCause, fileFault } from '../../workspace/files.ts'
import { versionOf } from '../../workspace/versions.ts'
import { ordinaryFile } from '../../workspace/writing.ts'
import { capsFor } from '../documents/caps.ts'
import type { Formatting } from '../documents/define.ts'
import { formatDocument } from '../documents/format.ts'
import { longestInPlace } from '../documents/text-readers.ts'
import { inChild } from '../processes/pool.ts'

// What replacing and appending have in common.

/** `file` is the real path, and `name` what messages call it. */
export interface Save {
  file: string
  name: string
  value: Value
  /** Set where the value is a file, whose bytes are what is saved. */
  source?: OpenFile | undefined
  /** Of a workbook. */
  sheet?: string | undefined
  signal: AbortSignal
  log: SaveLog
  /** Whether what the file holds may be stored, for an undo and a diff. */
  mayKeep(bytes: Uint8Array): boolean
  /** Puts a notice on the receipt, once the save is made. */
  tell?(notice: string): void
}

/** `id` names it in the log. */
export interface Append extends Save, PromiseWithResolvers<Added> {
  id: string
}

/** Bytes where the format is not text. */
export async function formatted(job: Formatting, signal: AbortSignal): Promise<string | Uint8Array> {
  const format = formatOf(job.name)
  const isQuick = fileFormats[format].isText && job.value.text.length <= longestInPlace(format)
  return isQuick ? formatDocument(job) : inChild('write', job, signal, capsFor(job.name, 'written'))
}

/** A save that fails has changed nothing. */
export function unwritable(name: string, error: unknown): Error {
  return withoutEffect(
    error instanceof Refusal
      ? error
      : new StepwellError(`${name} cannot be written: ${fileFault(error)}.`, fileCause(error)),
  )
}

/** A file that is about to be written whole, for the log. One that is too large to keep is not read. */
export function asItIs({ file, mayKeep }: Save): { hash: string; bytes?: Uint8Array } {
  const size = ordinaryFile(file)?.size
  if (size === undefined || size > KEPT.fileBytes) return { hash: size === undefined ? NO_FILE : UNREAD }
  try {
    const bytes = fs.readFileSync(file)
    return { hash: versionOf(bytes).digest, ...(mayKeep(bytes) && { bytes }) }
  } catch (error) {
    if (codeOf(error) === 'EACCES') return { hash: UNREAD }
    throw error
  }
}

/** Fewer bytes if the file ends sooner. */
export function readPart(file: string, start: number, length: number): Buffer {
  const descriptor = fs.openSync(file, 'r')
  try {
    const part = Buffer.allocUnsafe(length)
    return part.subarray(0, fs.readSync(descriptor, part, 0, length, start))
  } finally {
    fs.closeSync(descriptor)
  }
}
