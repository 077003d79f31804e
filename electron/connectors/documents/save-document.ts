import fs from 'node:fs/promises'
import path from 'node:path'
import { codeOf, Refusal } from '#shared/errors.ts'
import { isObject, type Value } from '#shared/value.ts'
import { decode, fileFault } from '../../workspace/files.ts'
import { writeWhole } from '../../workspace/writing.ts'
import { inChild } from '../processes/pool.ts'
import { type CsvWrite, writeCsv } from './csv-write.ts'

const MOST_ROWS_IN_PLACE = 2000
const HEAD_BYTES = 64 * 1024
const LINE_ENDS = [0x0a, 0x0d]

/** `file` is the real path, and `name` what messages call it. */
export type Save = { file: string; name: string; value: Value; append?: boolean }

const lastSaves = new Map<string, Promise<unknown>>()

/** Saves to one file take turns, or the items of a for-each would each find it empty and write a header. */
export async function saveDocument(save: Save, signal: AbortSignal): Promise<void> {
  const saving = Promise.allSettled([lastSaves.get(save.file)]).then(() => write(save, signal))
  lastSaves.set(save.file, saving)
  await saving.finally(() => lastSaves.get(save.file) === saving && lastSaves.delete(save.file))
}

/** What a save would write, or with `append` what it would add. */
export async function textToSave({ file, name, value, append }: Save, signal: AbortSignal): Promise<string> {
  const records = Array.isArray(value.data) ? value.data : [value.data]
  if (!/\.[ct]sv$/i.test(name) || !records.every(isObject)) return value.text
  const job: CsvWrite = { name, records, existing: append ? await peek(file, name) : undefined }
  return records.length > MOST_ROWS_IN_PLACE ? inChild('csv', job, signal) : writeCsv(job)
}

async function write(save: Save, signal: AbortSignal): Promise<void> {
  const text = await textToSave(save, signal)
  signal.throwIfAborted()
  try {
    if (!save.append) return writeWhole(save.file, text)
    await fs.mkdir(path.dirname(save.file), { recursive: true })
    await sizeOf(save.file)
    await fs.appendFile(save.file, text, { flush: true })
  } catch (error) {
    throw unwritable(save.name, error)
  }
}

function unwritable(name: string, error: unknown): Error {
  return error instanceof Refusal ? error : new Error(`${name} cannot be written: ${fileFault(error)}.`)
}

/** Fails for a pipe or a device, which might never answer. */
async function sizeOf(file: string): Promise<number> {
  const stats = await fs.stat(file).catch((error) => (codeOf(error) === 'ENOENT' ? undefined : Promise.reject(error)))
  if (stats && !stats.isFile()) throw new Error(`it is ${stats.isDirectory() ? 'a folder' : 'no ordinary file'}`)
  return stats?.size ?? 0
}

/** Reads only the start and the end, so that adding a row costs the same however long the file has grown. */
async function peek(file: string, name: string): Promise<CsvWrite['existing']> {
  let handle: fs.FileHandle | undefined
  try {
    const size = await sizeOf(file)
    if (size === 0) return undefined
    handle = await fs.open(file)
    const { buffer: start } = await handle.read({ buffer: Buffer.alloc(Math.min(size, HEAD_BYTES)), position: 0 })
    const { buffer: last } = await handle.read({ buffer: Buffer.alloc(1), position: size - 1 })
    // Cut after a plain character, and not in the middle of a longer one.
    const head = decode(size > HEAD_BYTES ? start.subarray(0, start.findLastIndex((byte) => byte < 0x80) + 1) : start)
    if (head === undefined || head.includes('\0')) {
      throw new Refusal(`${name} is not UTF-8 text, so rows cannot be added to it. Save it as UTF-8 first.`)
    }
    return { head, isEnded: head === '' || LINE_ENDS.includes(last.readUInt8()) }
  } catch (error) {
    throw unwritable(name, error)
  } finally {
    await handle?.close()
  }
}
