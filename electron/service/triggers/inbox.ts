import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf, Refusal, toFailure } from '#shared/errors.ts'
import type { Feed, Inbox, Received } from '#shared/triggers/records.ts'
import { tryLock } from '../../connectors/saving/lock.ts'
import type { InboxRows } from '../../store/inbox.ts'
import type { Store } from '../../store/store.ts'

/** Longer than a worker that has failed waits for its next try. */
const WANTED_FOR_MS = 15_000
const LOOK_AGAIN_MS = 1000
const LONGEST_PAUSE_MS = 30_000
/** A network that is away for less than a minute or so is not worth telling of. */
const FAILURES_PASSED_OVER = 6

interface Reader {
  /** As it was last asked for, with that moment's settings. */
  feed: Feed
  ending: AbortController
  unwanted: NodeJS.Timeout
  fault?: Refusal
}

function lockOn({ id }: Feed): { close(): unknown } | undefined {
  return tryLock(id, 'reader-locks', 16)
}

/**
 * Telegram allows a bot one reader. So the process that holds a feed's lock reads it into the database, and workers and
 * the phone, in any process, read it from there.
 */
class SharedInbox implements Inbox {
  readonly #rows: InboxRows
  readonly #readers = new Map<string, Reader>()
  readonly #closing = new AbortController()

  constructor(rows: InboxRows) {
    this.#rows = rows
  }

  latest(): number {
    return this.#rows.latest()
  }

  after(feed: Feed, key: number): Received[] {
    return this.#rows.after(feed.id, key)
  }

  listen(feed: Feed): Refusal | undefined {
    const reader = this.#readers.get(feed.id) ?? this.#start(feed)
    reader.feed = feed
    reader.unwanted.refresh()
    return reader.fault
  }

  async catchUp(feed: Feed): Promise<void> {
    const lock = lockOn(feed)
    const fault = this.#readers.get(feed.id)?.fault
    if (!lock && fault) throw fault
    try {
      if (lock) await feed.read((arrivals) => this.#rows.add(feed.id, arrivals), this.#closing.signal, false)
    } finally {
      lock?.close()
    }
  }

  #start(feed: Feed): Reader {
    const ending = new AbortController()
    const end = (): void => {
      this.#readers.delete(feed.id)
      ending.abort()
    }
    const reader: Reader = { feed, ending, unwanted: setTimeout(end, WANTED_FOR_MS).unref() }
    this.#readers.set(feed.id, reader)
    void this.#keepReading(reader, AbortSignal.any([ending.signal, this.#closing.signal]))
    return reader
  }

  /** The lock is let go after a failure, since another process may be able to read. */
  async #keepReading(reader: Reader, signal: AbortSignal): Promise<void> {
    let failures = 0
    const keep: Parameters<Feed['read']>[0] = (arrivals) => {
      this.#rows.add(reader.feed.id, arrivals)
      failures = 0
      reader.fault = undefined
    }
    while (!signal.aborted) {
      let lock: ReturnType<typeof lockOn>
      try {
        lock = lockOn(reader.feed)
        await (lock ? reader.feed.read(keep, signal, true) : keep([]))
      } catch (error) {
        failures += 1
        // Once is no proof even of a refusal: a step that asks for the bot's updates ends this request with one.
        if (failures > (error instanceof Refusal ? 1 : FAILURES_PASSED_OVER))
          reader.fault = new Refusal(messageOf(error), toFailure(error))
      } finally {
        lock?.close()
      }
      const pause = Math.min(LOOK_AGAIN_MS * 2 ** Math.max(failures - 1, 0), LONGEST_PAUSE_MS)
      await sleep(pause, undefined, { signal }).catch(() => undefined)
    }
  }

  close(): void {
    this.#closing.abort()
  }
}

const inboxes = new WeakMap<Store, SharedInbox>()

export function inboxOf(store: Store): SharedInbox {
  const inbox = inboxes.get(store) ?? new SharedInbox(store.inbox)
  inboxes.set(store, inbox)
  return inbox
}
