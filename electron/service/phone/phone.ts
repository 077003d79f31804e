import { EventEmitter } from 'node:events'
import { messageOf, Refusal } from '#shared/errors.ts'
import type { PhoneSettings } from '#shared/phone.ts'
import type { BotChats } from '#shared/telegram.ts'
import type { Messenger } from '../../connectors/messengers/messenger.ts'
import { chatsOf } from '../../connectors/messengers/telegram.ts'
import { tryLock } from '../../connectors/saving/lock.ts'
import { isLocked } from '../../store/database.ts'
import type { Store } from '../../store/store.ts'
import { readSettings } from '../../workspace/settings.ts'
import { logError } from '../app/log.ts'
import type { Connections } from '../connections/connections.ts'
import type { Tasks } from '../runs/tasks.ts'
import { endpointOf } from '../triggers/endpoints.ts'
import { inboxOf } from '../triggers/inbox.ts'
import { settingsOrDefaults } from '../workflows/workspace-info.ts'
import { botEndpoint, openMessenger } from './messengers.ts'

const TICK_MS = 1000
const RETRY_AFTER_MS = 30_000
/** The token is not read from the keychain at every tick. */
const MESSENGER_KEPT_MS = 60_000

const isWithin = (ms: number, moment: number): boolean => Math.abs(Date.now() - moment) < ms

/** Keeps the person's phone told, for as long as the app or `serve` is up. `fault` says when that stops or starts working. */
export class Phone extends EventEmitter<{ fault: [message: string | null] }> {
  readonly #store: Store
  readonly #tasks: Tasks
  readonly #connections: Connections
  readonly #closing = new AbortController()
  #timer: NodeJS.Timeout | undefined
  #work: Promise<void> | undefined
  #opened: { written: string; at: number; messenger: Promise<Messenger> } | undefined
  /** Why the last try to send failed, and when. */
  #unsent: { message: string; at: number } | undefined
  fault: string | null = null

  constructor(store: Store, tasks: Tasks, connections: Connections) {
    super()
    this.#store = store
    this.#tasks = tasks
    this.#connections = connections
  }

  start(): void {
    this.#timer = setInterval(() => void this.tick(), TICK_MS)
    void this.tick()
  }

  stop(): void {
    clearInterval(this.#timer)
    this.#closing.abort()
  }

  /** Takes the answers that have come, and sends what is due. */
  tick(): Promise<void> {
    this.#work ??= this.#look()
      .catch((error: unknown) => (isLocked(error) ? this.fault : messageOf(error)))
      .then((fault) => {
        this.#work = undefined
        if (fault === this.fault || this.#closing.signal.aborted) return
        this.fault = fault
        if (fault) logError('Reaching the phone', fault)
        this.emit('fault', fault)
      })
    return this.#work
  }

  #messengerFor(settings: PhoneSettings): Promise<Messenger> {
    const written = JSON.stringify(settings)
    if (this.#opened?.written !== written) this.#unsent = undefined
    if (this.#opened?.written !== written || !isWithin(MESSENGER_KEPT_MS, this.#opened.at))
      this.#opened = { written, at: Date.now(), messenger: openMessenger(settings) }
    return this.#opened.messenger
  }

  /** Gives what is wrong. */
  async #look(): Promise<string | null> {
    const store = this.#store
    store.inbox.prune()
    // Settings that are wrong are no news of a phone that was never set up.
    const settings = (store.appState.get('phone') ? readSettings() : settingsOrDefaults()).phone
    if (!settings) {
      // Its buttons stop working, and what fails from now on is not told later.
      if (store.appState.get('phone')) store.appState.set('phone', null)
      return null
    }
    const messenger = await this.#messengerFor(settings)
    const { Relay } = await import('./relay.ts')
    const { signal } = this.#closing
    signal.throwIfAborted()
    const unheard = inboxOf(store).listen(messenger.feed)
    const lock = tryLock('phone', 'reader-locks', 16)
    if (!lock) return this.fault
    try {
      const relay = new Relay(store, this.#tasks, messenger, settings.details === true, signal)
      await relay.takeAnswers()
      if (!this.#unsent || !isWithin(RETRY_AFTER_MS, this.#unsent.at)) {
        await relay.withdrawClosed()
        this.#unsent = await relay
          .sendTasks()
          .then(() => relay.sendFailures())
          .then(
            () => undefined,
            (error: unknown) => (isLocked(error) ? undefined : { message: messageOf(error), at: Date.now() }),
          )
      }
    } finally {
      lock.close()
    }
    return this.#unsent?.message ?? unheard?.message ?? null
  }

  async test(): Promise<void> {
    const settings = readSettings().phone
    if (!settings) throw new Refusal('No phone is set up. Choose ntfy or Telegram in Settings › Phone.')
    // Its token may just have been changed.
    this.#opened = undefined
    const { signal } = this.#closing
    const messenger = await this.#messengerFor(settings)
    try {
      await messenger.send({ title: 'Stepwell can reach you', lines: ['Tasks and failures will come here.'] }, signal)
      await messenger.tryWayBack?.(signal)
      await inboxOf(this.#store).catchUp(messenger.feed)
    } catch (error) {
      throw error instanceof Refusal ? error : new Refusal(messageOf(error))
    }
  }

  async chats(typedToken: string | undefined): Promise<BotChats> {
    const { server, token } = { ...readSettings().phone?.telegram, ...(typedToken && { token: typedToken }) }
    if (!token) throw new Refusal('Paste the bot’s token first.')
    return chatsOf(await botEndpoint({ server, token }), inboxOf(this.#store))
  }

  async chatsThrough(workspace: string, connection: string): Promise<BotChats> {
    return chatsOf(await endpointOf(this.#connections, workspace, connection), inboxOf(this.#store))
  }
}
