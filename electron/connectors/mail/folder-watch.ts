import type { ImapFlow, MailboxObject } from 'imapflow'
import type { UserSettings } from '#shared/settings.ts'
import { Mask } from '../masking.ts'
import { untilAborted } from '../waiting.ts'
import { findMailAccount, type MailAccount, mailAccount } from './account.ts'

/** A connection that died in sleep says nothing, and is known only by this. */
const PATIENCE_MS = 20_000

type Session = { account: MailAccount; written: string; client: ImapFlow; mask: Mask }
export type OpenFolder = { account: MailAccount; client: ImapFlow; box: MailboxObject; signal: AbortSignal }

const watches = new Map<string, FolderWatch>()

/** One idling connection to a folder, for all who watch it, since servers allow an account only a few. */
export class FolderWatch {
  /** Goes up whenever there may be something new. */
  version = 0
  readonly #key: string
  readonly #name: string | undefined
  readonly #folder: string
  #holders = 0
  #stop = new AbortController()
  #session: Session | undefined
  #contents = ''
  #turn: Promise<unknown> = Promise.resolve()

  private constructor(key: string, name: string | undefined, folder: string) {
    this.#key = key
    this.#name = name
    this.#folder = folder
  }

  /** It connects on first use. Call `release` once for each. */
  static hold(name: string | undefined, folder: string): FolderWatch {
    const key = JSON.stringify([name, folder])
    const watch = watches.get(key) ?? new FolderWatch(key, name, folder)
    watches.set(key, watch)
    watch.#holders += 1
    return watch
  }

  release(): void {
    this.#holders -= 1
    if (this.#holders > 0) return
    watches.delete(this.#key)
    this.#disconnect()
  }

  /** Opens the folder afresh, which shows that the connection is alive and how the mails are numbered. One at a time. */
  use<T>(settings: UserSettings, work: (folder: OpenFolder) => Promise<T>): Promise<T> {
    const result = this.#turn.then(async () => {
      const { imapFault } = await import('./imap.ts')
      const account = findMailAccount(settings, this.#name)
      try {
        return await work(await this.#open(settings, JSON.stringify(account)))
      } catch (error) {
        throw (this.#session?.mask ?? new Mask()).error(imapFault(account, error))
      }
    })
    this.#turn = result.catch(() => undefined)
    return result
  }

  #disconnect(): void {
    const session = this.#session
    this.#session = undefined
    session?.client.close()
    this.#stop.abort(new Error('it did not answer'))
    this.#stop = new AbortController()
  }

  async #open(settings: UserSettings, written: string): Promise<OpenFolder> {
    const { connectImap, openFolder } = await import('./imap.ts')
    if (this.#holders === 0) throw new Error('it is no longer watched')
    if (this.#session?.written !== written || !this.#session.client.usable) this.#disconnect()
    const { signal } = this.#stop
    const timer = setTimeout(() => this.#disconnect(), PATIENCE_MS)
    try {
      if (!this.#session) {
        const { value: account, mask } = await mailAccount(settings, this.#name)
        const client = await connectImap(account, { mask, signal }, true).catch((error: unknown) =>
          Promise.reject(signal.aborted ? signal.reason : mask.error(error)),
        )
        const wake = (): void => {
          this.version += 1
        }
        client.on('exists', wake).on('close', wake)
        this.#session = { account, written, client, mask }
      }
      const { account, client } = this.#session
      const box = await untilAborted(openFolder(client, this.#folder), signal)
      // Mail that is first heard of in this answer is news to the other holders too.
      const contents = `${box.uidValidity} ${box.uidNext}`
      if (contents !== this.#contents) this.version += 1
      this.#contents = contents
      return { account, client, box, signal }
    } finally {
      clearTimeout(timer)
    }
  }
}
