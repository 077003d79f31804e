import { randomUUID } from 'node:crypto'
import type { FileHandle } from 'node:fs/promises'
import { present } from '#shared/errors.ts'
import { largeHashesIn } from '../../store/packing.ts'
import type { Store } from '../../store/store.ts'
import type { Head } from './protocol.ts'
import type { SharedFolder } from './shared-folder.ts'

// A journal in the store. Each owner appends to a file of its own, which begins by naming where the one before it ended.
// So whatever an owner writes after it has lost the run is never read.

const ROWS_IN_A_FRAME = 2000

/** Events as SQLite has them, and the files that the run may open from then on. */
export type Stretch = { from: number; rows: string[]; files: string[] }
type Opening = { after: Head | null }

export const runFolder = (run: string): string => `runs/${run}`
export const valueName = (run: string, hash: string): string =>
  `${runFolder(run)}/values/${Buffer.from(hash, 'base64url').toString('hex')}`
export const fileName = (run: string, hash: string): string => `${runFolder(run)}/files/${hash}`

/** Copies a run's journal from SQLite to a new segment. */
export class SegmentWriter implements AsyncDisposable {
  readonly #folder: SharedFolder
  readonly #store: Store
  readonly #run: { id: string; key: number }
  readonly #after: Head | null
  readonly #segment = randomUUID()
  readonly #copied: Set<string>
  #file: FileHandle | undefined
  #bytes = 0
  length: number

  constructor(folder: SharedFolder, store: Store, run: { id: string; key: number }, after: Head | null) {
    this.#folder = folder
    this.#store = store
    this.#run = run
    this.#after = after
    this.length = after?.length ?? 0
    this.#copied = new Set(after ? store.files.hashesOf(`run ${run.id}`) : [])
  }

  /** Gives the new head, once all that it needs is on the store's disk. */
  async append(rows: string[]): Promise<Head> {
    const [folder, { id }] = [this.#folder, this.#run]
    const { files, clusterRuns } = this.#store
    const newFiles = files.hashesOf(`run ${id}`).filter((hash) => !this.#copied.has(hash) && files.pathOf(hash))
    for (const hash of newFiles)
      await this.#copy(hash, fileName(id, hash), () => ({ file: present(files.pathOf(hash)) }))
    for (const hash of rows.flatMap(largeHashesIn))
      await this.#copy(hash, valueName(id, hash), () => clusterRuns.largeValue(hash))

    const frames = this.#file ? [] : [JSON.stringify({ after: this.#after } satisfies Opening)]
    for (let at = 0; at < rows.length; at += ROWS_IN_A_FRAME) {
      const stretch = {
        from: this.length + at,
        rows: rows.slice(at, at + ROWS_IN_A_FRAME),
        files: at === 0 ? newFiles : [],
      }
      frames.push(JSON.stringify(stretch satisfies Stretch))
    }
    const bytes = Buffer.concat(await Promise.all(frames.map((frame) => folder.frame(frame))))
    this.#file ??= await folder.create(`${runFolder(id)}/${this.#segment}`)
    await this.#file.writeFile(bytes)
    await this.#file.datasync()
    this.#bytes += bytes.length
    this.length += rows.length
    return { segment: this.#segment, bytes: this.#bytes, length: this.length }
  }

  async #copy(hash: string, name: string, content: () => string | { file: string }): Promise<void> {
    if (!this.#copied.has(hash) && !(await this.#folder.has(name))) await this.#folder.write(name, content())
    this.#copied.add(hash)
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#file?.close()
  }
}

/** The journal up to `head`, from the stretch that has the event numbered `from`. `known` spares reading up to there. */
export async function* stretchesOf(
  folder: SharedFolder,
  run: string,
  head: Head,
  from: number,
  known?: Head,
): AsyncGenerator<Stretch> {
  const nameOf = ({ segment }: Head): string => `${runFolder(run)}/${segment}`
  const parts: { head: Head; start: number }[] = []
  for (let part: Head | null = head; part && part.length > from; ) {
    if (part.segment === known?.segment && known.length <= from) {
      parts.unshift({ head: part, start: known.bytes })
      break
    }
    const current: Head = part
    part = null
    for await (const { bytes, end } of folder.frames(nameOf(current), 0, current.bytes)) {
      parts.unshift({ head: current, start: end })
      part = (JSON.parse(String(bytes)) as Opening).after
      break
    }
  }
  for (const { head: part, start } of parts) {
    for await (const { bytes } of folder.frames(nameOf(part), start, part.bytes)) {
      const stretch: Stretch = JSON.parse(String(bytes))
      if (stretch.from + stretch.rows.length > from) yield stretch
    }
  }
}
