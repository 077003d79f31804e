import fs from 'node:fs'
import path from 'node:path'
import { Refusal, StepwellError } from '#shared/errors.ts'
import type { OpenFile, RunFiles } from '#shared/files/access.ts'
import { takesFiles } from '#shared/files/inputs.ts'
import { type FileRecord, fileTooLarge, LARGEST_FILE, safeName } from '#shared/files/record.ts'
import type { Field } from '#shared/schema/fields.ts'
import { type Json, type JsonObject, own } from '#shared/value.ts'
import type { StoredFiles } from '../../store/files.ts'
import { fileCause, fileFault } from '../../workspace/files.ts'
import { ordinaryFile } from '../../workspace/writing.ts'
import { Uploads } from './uploads.ts'

/** The files that people and programs hand in, and those of runs that they look at. */
export class Files {
  /** A run that is started with one of these within a day is given it. */
  readonly uploads: RunFiles
  readonly fromWindow: Uploads
  readonly #stored: StoredFiles

  constructor(stored: StoredFiles) {
    this.#stored = stored
    this.uploads = stored.of('upload')
    this.fromWindow = new Uploads(this.uploads)
  }

  /** With no run, it is one that was uploaded. */
  async open(file: FileRecord, run: string | undefined): Promise<OpenFile> {
    if (run !== undefined) return this.#stored.of(`run ${run}`).open(file)
    if (!this.uploads.has(file)) throw new Refusal(`${safeName(file.name)} is no longer kept. Give the file again.`)
    return this.uploads.open(file)
  }

  /** The inputs of a run that is about to start, with a file in place of each path: from here, or else from the workspace. */
  async fromPaths(run: string, fields: readonly Field[], inputs: JsonObject, workspace: string): Promise<JsonObject> {
    const find = (given: string): string => path.resolve(fs.existsSync(given) ? '' : workspace, given)
    const stored = (given: Json): Promise<Json> | Json =>
      typeof given === 'string' ? storeFromDisk(this.#stored.of(`run ${run}`), find(given)) : given
    const result = { ...inputs }
    for (const field of fields.filter((field) => takesFiles(field) && own(inputs, field.name))) {
      const files: Json[] = []
      const given = result[field.name] ?? null
      for (const item of Array.isArray(given) ? given : [given]) files.push(await stored(item))
      result[field.name] = takesFiles(field) === 'many' || Array.isArray(given) ? files : (files[0] ?? null)
    }
    return result
  }
}

export async function storeFromDisk(files: RunFiles, file: string): Promise<FileRecord> {
  try {
    if ((ordinaryFile(file)?.size ?? 0) > LARGEST_FILE) throw new Refusal(fileTooLarge(file))
    const handle = await fs.promises.open(file)
    return await files
      .write({ name: path.basename(file), bytes: handle.createReadStream() })
      .finally(() => handle.close())
  } catch (error) {
    throw error instanceof StepwellError
      ? error
      : new Refusal(`${file} cannot be read: ${fileFault(error)}.`, fileCause(error))
  }
}
