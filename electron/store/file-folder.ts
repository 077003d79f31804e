import { createHash, randomUUID } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { Readable } from 'node:stream'
import { codeOf, Refusal, StepwellError } from '#shared/errors.ts'
import type { NewFile } from '#shared/files/access.ts'
import { fileTooLarge, isHash, LARGEST_FILE } from '#shared/files/record.ts'
import { moveSync } from '../workspace/moving.ts'

const UNFINISHED = '.part'
/** Nothing is still being written to a file that has been left for so long. */
const ABANDONED_MS = 86_400_000

/** Bytes by their SHA-256, in a folder that several processes may share. It knows nothing of who uses them. */
export class FileFolder {
  readonly #folder: string

  constructor(folder: string) {
    this.#folder = folder
  }

  pathOf(hash: string): string {
    return path.join(this.#folder, hash)
  }

  /** Undefined if it is not here. */
  sizeOf(hash: string): number | undefined {
    return fs.statSync(this.pathOf(hash), { throwIfNoEntry: false })?.size
  }

  /** `claim` is called before the bytes take their place, so that they are never there with nobody using them. */
  async write({ name, bytes }: NewFile, claim: (hash: string) => void): Promise<{ hash: string; size: number }> {
    const unfinished = path.join(this.#folder, randomUUID() + UNFINISHED)
    const digest = createHash('sha256')
    let size = 0
    // One that fails before it is read, as at a Stop, would end the process. The loop below still gets its error.
    const stream = bytes instanceof Readable ? bytes.on('error', () => undefined) : undefined
    try {
      fs.mkdirSync(this.#folder, { recursive: true, mode: 0o700 })
      const handle = await fs.promises.open(unfinished, 'wx', 0o600)
      try {
        for await (const chunk of bytes instanceof Uint8Array ? [bytes] : bytes) {
          size += chunk.length
          if (size > LARGEST_FILE) throw new Refusal(fileTooLarge(name))
          digest.update(chunk)
          await handle.writeFile(chunk)
        }
        await handle.sync()
      } finally {
        await handle.close()
      }
      const hash = digest.digest('hex')
      claim(hash)
      if (this.sizeOf(hash) !== size) moveSync(unfinished, this.pathOf(hash))
      return { hash, size }
    } catch (error) {
      if (codeOf(error) !== 'ENOSPC' && codeOf(error) !== 'EDQUOT') throw error
      throw new StepwellError(`${name} cannot be kept, since the disk that has Stepwell’s own folder is full.`)
    } finally {
      stream?.destroy()
      await fs.promises.rm(unfinished, { force: true })
    }
  }

  hashes(): string[] {
    return this.#names().filter(isHash)
  }

  remove(hash: string): void {
    fs.rmSync(this.pathOf(hash), { force: true })
  }

  /** What a crash left half written. */
  removeAbandoned(): void {
    for (const name of this.#names().filter((name) => name.endsWith(UNFINISHED))) {
      const written = fs.statSync(this.pathOf(name), { throwIfNoEntry: false })?.mtimeMs ?? 0
      if (written < Date.now() - ABANDONED_MS) this.remove(name)
    }
  }

  #names(): string[] {
    return fs.existsSync(this.#folder) ? fs.readdirSync(this.#folder) : []
  }
}
