import { Refusal } from '../errors.ts'
import { type FileRecord, safeName } from './record.ts'

/** A file to store. With no `type`, its name's extension decides, or else its first bytes. */
export interface NewFile {
  name: string
  type?: string | undefined
  bytes: Uint8Array | AsyncIterable<Uint8Array>
}

/** A stored file, whose name is safe to use and whose size is true. `path` is only for reading. */
export type OpenFile = FileRecord & { path: string }

/** The files of one run: those that it was given, and those that it has made. */
export interface RunFiles {
  /**
   * Stores bytes as they come, and fails past the limit of a file's size. Writing the same again stores nothing more.
   *
   * @example
   * const file = await context.files.write({ name: 'scan.png', bytes: fs.createReadStream(scan) })
   * return toValue(file)
   */
  write(file: NewFile): Promise<FileRecord>
  /**
   * Fails for any other file than this run's, such as a record that came in outside JSON.
   *
   * @example
   * const { path, name } = await context.files.open(record)
   */
  open(file: FileRecord): Promise<OpenFile>
  has(file: FileRecord): boolean
}

/** For what would get a file's record and none of its bytes, and might well call that a success. */
export function refuseFiles(files: RunFiles | undefined, found: readonly FileRecord[], fault: string): void {
  const file = files && found.find(files.has)
  if (file) throw new Refusal(`${safeName(file.name)} is a file, which ${fault}`)
}
