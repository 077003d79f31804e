import { PassThrough } from 'node:stream'
import type { InputOf } from '#shared/api.ts'
import { Refusal } from '#shared/errors.ts'
import type { RunFiles } from '#shared/files/access.ts'
import type { FileRecord } from '#shared/files/record.ts'

/** After so long with no piece, the window that was sending has gone. */
const SILENCE_MS = 60_000

type Upload = { pieces: PassThrough; stored: Promise<FileRecord>; timer: NodeJS.Timeout }

/** Files that the window sends in pieces, so that neither side holds one whole. */
export class Uploads {
  readonly #files: RunFiles
  readonly #underWay = new Map<string, Upload>()

  constructor(files: RunFiles) {
    this.#files = files
  }

  async add({ id, name, bytes, isLast }: InputOf<'files.upload'>): Promise<FileRecord | null> {
    const { pieces, stored, timer } = this.#underWay.get(id) ?? this.#begin(id, name)
    timer.refresh()
    const taken = new Promise<null>((resolve) => pieces.write(Buffer.copyBytesFrom(bytes), () => resolve(null)))
    if (isLast) pieces.end()
    // A store that has failed takes no more, and says why.
    await Promise.race([taken, stored])
    return isLast || pieces.destroyed ? stored : null
  }

  #begin(id: string, name: string): Upload {
    const pieces = new PassThrough()
    const timer = setTimeout(() => pieces.destroy(new Refusal(`${name} did not arrive whole.`)), SILENCE_MS).unref()
    const upload = { pieces, timer, stored: this.#files.write({ name, bytes: pieces }) }
    this.#underWay.set(id, upload)
    // One that failed stays known, or its next piece would pass for the start of a file.
    void upload.stored.then(
      () => this.#underWay.delete(id),
      () => undefined,
    )
    return upload
  }
}
