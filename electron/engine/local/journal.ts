import type { RunEvent } from '#shared/run/events.ts'
import type { Run } from '#shared/run/state.ts'
import type { Batch } from '../../store/journals.ts'
import type { Store } from '../../store/store.ts'

interface Listener {
  committed(): void
  failed(error: unknown): void
}

/** The owner's end of a run's journal. The events of one turn of the event loop share a transaction. */
export class Journal {
  readonly #store: Store
  readonly #key: number
  readonly #run: Run
  readonly #listener: Listener
  #batch: Batch
  #pending: { commit: PromiseWithResolvers<void>; turn: NodeJS.Immediate } | undefined

  constructor(store: Store, key: number, run: Run, length: number, listener: Listener) {
    this.#store = store
    this.#key = key
    this.#run = run
    this.#listener = listener
    this.#batch = emptyBatch(length)
  }

  /** What will be committed next. Asking for it sets that commit going. */
  get batch(): Batch {
    this.#pending ??= { commit: Promise.withResolvers(), turn: setImmediate(() => this.flush()) }
    return this.#batch
  }

  /** How many events it has, with those that are yet to be committed. */
  get length(): number {
    return this.#batch.from + this.#batch.events.length
  }

  append(event: RunEvent): void {
    this.batch.events.push(event)
  }

  /** Resolves once all so far is committed. If the commit fails it resolves too, and the run is no longer driven. */
  committed(): Promise<void> | undefined {
    return this.#pending?.commit.promise
  }

  /** Commits now, and tells the listener how it went. */
  flush(): void {
    if (!this.#pending) return
    try {
      this.commit()
    } catch (error) {
      this.#listener.failed(error)
      return
    }
    this.#listener.committed()
  }

  /** Commits now, or joins the transaction that is open. It throws if it cannot. */
  commit(): void {
    const batch = this.#batch
    this.discard()
    this.#batch = emptyBatch(this.length)
    this.#store.journals.append(this.#key, this.#run, batch)
  }

  /** Calls off the commit that was set going. */
  discard(): void {
    clearImmediate(this.#pending?.turn)
    this.#pending?.commit.resolve()
    this.#pending = undefined
  }
}

export function emptyBatch(from: number): Batch {
  return { from, events: [], opened: [], closed: [], signalsRead: [] }
}
