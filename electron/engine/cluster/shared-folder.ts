import { createCipheriv, createDecipheriv, createHmac, randomBytes, randomUUID, scryptSync } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { promisify } from 'node:util'
import zlib from 'node:zlib'
import { Refusal } from '#shared/errors.ts'
import { move } from '../../workspace/moving.ts'
import type { Parcel } from './protocol.ts'

const [IV, TAG, LENGTH] = [12, 16, 4]
const PIECE = 4 * 1024 * 1024
/** Temporal warns of a memo past 2 KB. */
const LONGEST_INLINE = 1000
const gzip = promisify(zlib.gzip)
const gunzip = promisify(zlib.gunzip)

/**
 * One queue's part of `cluster.store`. Each file is a row of frames, and each frame is compressed and, with a key,
 * encrypted. Nothing in it counts until Temporal names it.
 */
export class SharedFolder {
  readonly root: string
  readonly #key: Buffer | undefined

  constructor(root: string, secret: string | undefined, salt: string) {
    this.root = root
    this.#key = secret === undefined ? undefined : scryptSync(secret, salt, 32)
  }

  /** A name that stands for a text, and gives nothing of it away. */
  digest(text: string): string {
    return createHmac('sha256', this.#key ?? '')
      .update(text)
      .digest('hex')
      .slice(0, 32)
  }

  /** Names come from other machines. */
  pathOf(name: string): string {
    if (!/^[\w-][\w.-]*(\/[\w-][\w.-]*)*$/.test(name))
      throw new Refusal(`"${name}" names nothing in the cluster’s store.`)
    return path.join(this.root, name)
  }

  async frame(bytes: Uint8Array | string): Promise<Buffer> {
    let body: Buffer = await gzip(bytes, { level: 1 })
    if (this.#key) {
      const iv = randomBytes(IV)
      const cipher = createCipheriv('aes-256-gcm', this.#key, iv)
      body = Buffer.concat([iv, cipher.update(body), cipher.final(), cipher.getAuthTag()])
    }
    const length = Buffer.alloc(LENGTH)
    length.writeUInt32BE(body.length)
    return Buffer.concat([length, body])
  }

  #open(body: Buffer): Promise<Buffer> {
    if (!this.#key) return gunzip(body)
    const decipher = createDecipheriv('aes-256-gcm', this.#key, body.subarray(0, IV)).setAuthTag(body.subarray(-TAG))
    return gunzip(Buffer.concat([decipher.update(body.subarray(IV, -TAG)), decipher.final()]))
  }

  /** What the frames between two places in a file hold, each with the place where it ends. */
  async *frames(name: string, start = 0, end?: number): AsyncGenerator<{ bytes: Buffer; end: number }> {
    await using file = await fs.promises.open(this.pathOf(name))
    const last = end ?? (await file.stat()).size
    let [held, at] = [Buffer.alloc(0), start]
    async function take(count: number): Promise<Buffer> {
      while (held.length < count) {
        const from = at + held.length
        const wanted = Math.min(Math.max(count - held.length, PIECE / 16), last - from)
        const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(wanted), 0, wanted, from)
        if (bytesRead === 0) throw new Error(`${name} in the cluster’s store is cut short`)
        held = Buffer.concat([held, buffer.subarray(0, bytesRead)])
      }
      const taken = held.subarray(0, count)
      ;[held, at] = [held.subarray(count), at + count]
      return taken
    }
    while (at < last) yield { bytes: await this.#open(await take((await take(LENGTH)).readUInt32BE())), end: at }
  }

  async *read(name: string): AsyncGenerator<Buffer> {
    for await (const { bytes } of this.frames(name)) yield bytes
  }

  async readText(name: string): Promise<string> {
    return Buffer.concat(await Array.fromAsync(this.read(name))).toString()
  }

  /** It never makes the root, which would hide that the store is no longer mounted. */
  async create(name: string): Promise<fs.promises.FileHandle> {
    await fs.promises.access(this.root)
    await fs.promises.mkdir(path.dirname(this.pathOf(name)), { recursive: true })
    return fs.promises.open(this.pathOf(name), 'wx')
  }

  /** Whole or not at all. */
  async write(name: string, content: string | { file: string }, { isDurable = true } = {}): Promise<void> {
    const unfinished = `${name}.${randomUUID()}`
    const pieces = typeof content === 'string' ? [content] : fs.createReadStream(content.file, { highWaterMark: PIECE })
    try {
      {
        await using file = await this.create(unfinished)
        for await (const piece of pieces) await file.writeFile(await this.frame(piece))
        if (isDurable) await file.datasync()
      }
      await move(this.pathOf(unfinished), this.pathOf(name))
    } catch (error) {
      await this.remove(unfinished)
      throw error
    }
  }

  has(name: string): Promise<boolean> {
    return fs.promises.access(this.pathOf(name)).then(
      () => true,
      () => false,
    )
  }

  remove(name: string): Promise<void> {
    return fs.promises.rm(this.pathOf(name), { force: true, recursive: true })
  }

  /** A large one goes to a file in `folder`. */
  async seal(value: unknown, folder: string): Promise<Parcel> {
    const text = JSON.stringify(value)
    const inline = text.length < 10 * LONGEST_INLINE && (await this.frame(text)).subarray(LENGTH).toString('base64')
    if (inline && inline.length <= LONGEST_INLINE) return inline
    const name = `${folder}/${randomUUID()}`
    await this.write(name, text)
    return `@${name}`
  }

  async unseal<T>(parcel: Parcel): Promise<T> {
    return JSON.parse(
      parcel.startsWith('@')
        ? await this.readText(parcel.slice(1))
        : String(await this.#open(Buffer.from(parcel, 'base64'))),
    )
  }

  async discard(parcel: Parcel | undefined): Promise<void> {
    if (parcel?.startsWith('@')) await this.remove(parcel.slice(1))
  }
}
