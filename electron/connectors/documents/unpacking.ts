import { randomBytes } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { pipeline } from 'node:stream/promises'
import type { RunFiles } from '#shared/files/access.ts'
import { type FileRecord, isFile, UNKNOWN_TYPE } from '#shared/files/record.ts'
import { isObject, type Json, type JsonObject } from '#shared/value.ts'
import { scratchFolder } from '../../workspace/scratch.ts'
import type { Inner } from './define.ts'

// A child process cannot store a file for a run. It leaves the bytes in a folder, and the main process stores them.

/** With no folder, the file is only named. */
export async function leaveIn(folder: string | undefined, { name, type, bytes }: Inner): Promise<FileRecord> {
  const record = { $file: '', name, type: type ?? UNKNOWN_TYPE, size: 0 }
  if (folder === undefined) return record
  // It gets its real hash when it is stored.
  const $file = randomBytes(32).toString('hex')
  await pipeline(bytes, fs.createWriteStream(path.join(folder, $file)))
  return { ...record, $file }
}

/** Gives `read` a folder to leave files in, and puts the stored files in their places in its data. */
export async function withUnpacked<T extends { data: Json }>(
  files: RunFiles,
  signal: AbortSignal,
  read: (folder: string) => Promise<T>,
): Promise<T> {
  const folder = scratchFolder()
  async function stored(data: Json): Promise<Json> {
    if (isFile(data))
      return files.write({ ...data, bytes: fs.createReadStream(path.join(folder, data.$file), { signal }) })
    if (Array.isArray(data)) return Array.fromAsync(data.keys(), (index) => stored(data[index] ?? null))
    if (!isObject(data)) return data
    const record: JsonObject = {}
    for (const [key, inner] of Object.entries(data)) record[key] = await stored(inner)
    return record
  }
  try {
    const result = await read(folder)
    return { ...result, data: await stored(result.data) }
  } finally {
    await fs.promises.rm(folder, { recursive: true, force: true, maxRetries: 3 })
  }
}
