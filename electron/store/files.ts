import { createReadStream } from 'node:fs'
import { buffer } from 'node:stream/consumers'
import { Refusal } from '#shared/errors.ts'
import type { NewFile, OpenFile, RunFiles } from '#shared/files/access.ts'
import { mediaType, withExtension } from '#shared/files/media-types.ts'
import { type FileRecord, fileTooLarge, LARGEST_FILE, safeName, UNKNOWN_TYPE, UNREAD } from '#shared/files/record.ts'
import type { Database } from './database.ts'
import type { FileFolder } from './file-folder.ts'

/** Who keeps a file. `upload` has those that a person or a program has handed in, until a run is started with them. */
export type Holder = `run ${string}` | `pin ${number}` | `state ${number}` | 'upload'

/** How long a file waits for the run that it was handed in for. */
const WAITS_MS = 86_400_000

const TELLING_BYTES = 64 * 1024

async function typeByContent(file: string): Promise<string> {
  const { fileTypeFromBuffer } = await import('file-type')
  const head = await buffer(createReadStream(file, { end: TELLING_BYTES - 1 }))
  // Only its start is looked at, which may end in the middle of anything.
  return (await fileTypeFromBuffer(head).catch(() => undefined))?.mime ?? UNKNOWN_TYPE
}

function whyMissing({ $file, name: given, size }: FileRecord): string {
  const name = safeName(given)
  if (size > LARGEST_FILE) return fileTooLarge(name)
  return $file === UNREAD
    ? `${name} could not be read when it landed. Check that you may open it, and put it there again.`
    : `${name} is no longer kept.`
}

/** Stored files, and who has each. A holder opens only its own, and a file's bytes go with its last holder. */
export class StoredFiles {
  readonly #database: Database
  readonly #folder: FileFolder

  constructor(database: Database, folder: FileFolder) {
    this.#database = database
    this.#folder = folder
  }

  of(holder: Holder): RunFiles {
    return {
      write: (file) => this.#write(holder, file),
      has: (file) => this.has(holder, file),
      open: async (file) => {
        if (this.has(holder, file)) return this.open(file)
        throw new Refusal(
          `${safeName(file.name)} cannot be opened, since this run was not given that file and did not make it.`,
        )
      },
    }
  }

  has(holder: Holder, { $file }: FileRecord): boolean {
    return Boolean(this.#database.get('SELECT 1 FROM file_uses WHERE holder = ? AND hash = ?', holder, $file))
  }

  /** Whoever's it is, so only for what the user does. */
  open(file: FileRecord): OpenFile {
    const { $file, name, type } = file
    const size = this.#folder.sizeOf($file)
    if (size === undefined) throw new Refusal(whyMissing(file))
    return { $file, name: safeName(name), type, size, path: this.#folder.pathOf($file) }
  }

  /** Lets `to` have those of the files that `from` has. With no `files`, all of them. */
  share(from: Holder, to: Holder, files?: readonly FileRecord[]): void {
    const copy = 'INSERT OR IGNORE INTO file_uses SELECT ?, hash, ? FROM file_uses WHERE holder = ?'
    if (!files) this.#database.run(copy, to, Date.now(), from)
    for (const { $file } of files ?? []) this.#database.run(`${copy} AND hash = ?`, to, Date.now(), from, $file)
  }

  /** Without the bytes, whatever opens the file fails and says why, and nothing takes its record for plain text. */
  hold(holder: Holder, hash: string): void {
    this.#database.run('REPLACE INTO file_uses VALUES (?, ?, ?)', holder, hash, Date.now())
  }

  hashesOf(holder: Holder): string[] {
    return this.#database
      .all<{ hash: string }>('SELECT hash FROM file_uses WHERE holder = ?', holder)
      .map(({ hash }) => hash)
  }

  /** Undefined if its bytes are not here. */
  pathOf(hash: string): string | undefined {
    return this.#folder.sizeOf(hash) === undefined ? undefined : this.#folder.pathOf(hash)
  }

  /** Gives the holder a file from another machine, whose bytes are read only if they are not here yet. */
  async bring(holder: Holder, hash: string, read: () => NewFile['bytes']): Promise<void> {
    this.hold(holder, hash)
    if (this.pathOf(hash)) return
    const brought = await this.#folder.write({ name: 'A file of the cluster’s', bytes: read() }, () => undefined)
    if (brought.hash !== hash) throw new Refusal(`The file ${hash} in the cluster’s store is damaged.`)
  }

  /** The room that they all take. */
  bytes(): number {
    return this.#folder.hashes().reduce((sum, hash) => sum + (this.#folder.sizeOf(hash) ?? 0), 0)
  }

  /** Removes the files that nobody has. It pauses after each, since every other writer waits meanwhile. */
  *sweep(): Generator<void> {
    const database = this.#database
    const neverStarted = `holder LIKE 'run %' AND NOT EXISTS (SELECT 1 FROM runs WHERE id = substr(holder, 5))`
    const stale = `FROM file_uses WHERE since < ? AND (holder = 'upload' OR (${neverStarted}))`
    const before = Date.now() - WAITS_MS
    if (database.get(`SELECT 1 ${stale}`, before)) database.run(`DELETE ${stale}`, before)
    this.#folder.removeAbandoned()
    const isUnused = (hash: string): boolean => !database.get('SELECT 1 FROM file_uses WHERE hash = ?', hash)
    for (const hash of this.#folder.hashes().filter(isUnused)) {
      // Under the lock, so that nobody claims it between the look and the removal.
      database.write(() => isUnused(hash) && this.#folder.remove(hash))
      yield
    }
  }

  async #write(holder: Holder, file: NewFile): Promise<FileRecord> {
    const name = safeName(file.name)
    const { hash, size } = await this.#folder.write({ ...file, name }, (hash) => this.hold(holder, hash))
    const told = await mediaType(name, file.type)
    const type = told === UNKNOWN_TYPE ? await typeByContent(this.#folder.pathOf(hash)) : told
    return { $file: hash, name: await withExtension(name, type), type, size }
  }
}
