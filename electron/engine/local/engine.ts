import { EventEmitter } from 'node:events'
import { codeOf, messageOf, toFailure } from '#shared/errors.ts'
import { timestamp } from '#shared/moment.ts'
import { advance, replay, startRun } from '#shared/run/advance.ts'
import { failedAs } from '#shared/run/endings.ts'
import type { EventOf, RunStart } from '#shared/run/events.ts'
import type { Run } from '#shared/run/state.ts'
import { databaseFault } from '../../store/database.ts'
import type { RunRow } from '../../store/runs.ts'
import type { Store } from '../../store/store.ts'
import { withInputRedacted } from '../execution/redacting.ts'
import { withSubject } from '../execution/subject.ts'
import { changedWorkflow } from './changes.ts'
import { CRASHES_TO_FAIL, crashText } from './crashes.ts'
import { type Backing, Driver, type DriverListener } from './driver.ts'
import { giveFiles } from './given-files.ts'
import { emptyBatch } from './journal.ts'
import { withBudget } from './monthly-budget.ts'

const TICK_MS = 20
const STORE_FAILURE_EVERY_MS = 1000

/** The runs that this process owns. It emits `progress` whenever one of them moves on, and `stream` for new text. */
export class Engine extends EventEmitter<{ progress: []; stream: [] }> {
  readonly #store: Store
  readonly #drivers = new Map<number, Driver>()
  /** Failures that could not be stored yet, since the database itself is what failed. */
  readonly #unstored = new Map<number, EventOf<'run.ended'>>()
  readonly #withdrawals = new Set<Promise<void>>()
  #ticker: NodeJS.Timeout | undefined
  /** Within `startTogether`, what sets its runs going. */
  #unbegun: (() => void)[] | undefined
  #foreignVersion = 0
  #isClosed = false

  constructor(store: Store) {
    super()
    this.#store = store
    this.setMaxListeners(0)
  }

  get busy(): number {
    return this.#drivers.size
  }

  isDriving(id: string): boolean {
    return this.driverOf(id) !== undefined
  }

  driverOf(id: string): Driver | undefined {
    return this.#drivers.values().find(({ run }) => run.start.run === id)
  }

  /**
   * `storing` may put the run's first commit in a transaction of its own, or leave it out, which starts nothing.
   * A cluster's run is only stored here, to be sent.
   */
  start(start: RunStart, storing = (create: () => number): number | undefined => create()): boolean {
    const redacted = withBudget(this.#store, withInputRedacted(start))
    let run: Run | undefined
    const key = storing(() =>
      this.#store.database.write(() => {
        // Under the lock, or another process could replace a value before the run is given its file.
        const state = start.state ?? (start.cluster ? undefined : this.#store.states.valuesFor(start))
        run = startRun({ type: 'run.started', ...withSubject({ ...redacted, ...(state && { state }) }) })
        giveFiles(this.#store, start)
        const created = this.#store.journals.create(run)
        if (start.cluster) this.#store.clusterRuns.stand(created, { phase: 'unsent' })
        return created
      }),
    )
    const begin = (): void => {
      if (start.cluster) this.emit('progress')
      else if (key !== undefined && run) this.#drive(key, run, 1).start()
    }
    if (this.#unbegun) this.#unbegun.push(begin)
    else begin()
    return key !== undefined
  }

  /** The runs that `work` starts share one commit, which survives a power cut. They begin after it. */
  startTogether<T>(work: () => T): T {
    const unbegun: (() => void)[] = []
    let result: T
    this.#unbegun = unbegun
    try {
      result = this.#store.database.writeDurably(work)
    } finally {
      this.#unbegun = undefined
    }
    for (const begin of unbegun) begin()
    return result
  }

  /** Makes sure that a run's signals and timers are seen to: here if it is free, or else by its owner. */
  claim(row: RunRow, backing?: Backing): void {
    const { key, owner, workflow } = row
    const { journals } = this.#store
    const driver = this.#drivers.get(key)
    if (driver) driver.readSignals()
    if (driver || this.#isClosed || !journals.isFree(owner) || !journals.claim(key)) return
    const crashes = backing?.crashes ?? (owner === null ? 0 : journals.crashes(key))
    if (crashes >= CRASHES_TO_FAIL) {
      this.#writeOff(row, crashText(crashes))
      return
    }
    let run: Run
    try {
      run = replay(journals.read(key))
    } catch (cause) {
      // A fault of the disk may pass, and says nothing about the journal.
      if (codeOf(cause)?.startsWith('SQLITE_')) {
        journals.abandon(key)
        throw cause
      }
      this.#writeOff(row, `The run’s journal cannot be read: ${messageOf(cause)}`)
      return
    }
    if (backing) run.start.rules = { ...run.start.rules, allow: backing.allow }
    const changed = backing ? backing.changed : changedWorkflow(this.#store, run, workflow)
    this.#drive(key, run, journals.length(key), backing).resume(changed, crashes)
  }

  #writeOff(row: RunRow, error: string): void {
    const at = Date.now()
    this.#store.journals.writeOff(row.key, { ...this.#store.runs.head(row), error, ended: timestamp(at) }, at)
    this.emit('progress')
  }

  streamsOf(key: number): Record<string, string> {
    return this.#drivers.get(key)?.streams.current() ?? this.#store.journals.readStreams(key)
  }

  unstoredFailure(key: number): EventOf<'run.ended'> | undefined {
    return this.#unstored.get(key)
  }

  /**
   * Lets every run go as it stands. The app takes them up when it next starts.
   * Gives a promise if a remote agent is still being told of a withdrawn question, which needs the store.
   */
  close(): Promise<unknown> | undefined {
    this.#isClosed = true
    for (const driver of this.#drivers.values()) driver.release()
    clearInterval(this.#ticker)
    return this.#withdrawals.size > 0 ? Promise.all(this.#withdrawals) : undefined
  }

  #drive(key: number, run: Run, length: number, backing?: Backing): Driver {
    const finished = (): void => {
      this.#drivers.delete(key)
      this.emit('progress')
    }
    const listener: DriverListener = {
      progressed: () => this.emit('progress'),
      streamed: () => this.emit('stream'),
      withdrawing: (told) => {
        this.#withdrawals.add(told)
        void told.then(() => this.#withdrawals.delete(told))
      },
      finished,
      broke: (error) => {
        if (backing) backing.broke(error)
        else
          this.#unstored.set(key, {
            type: 'run.ended',
            at: Date.now(),
            ...failedAs('failed', toFailure(databaseFault(error))),
          })
        this.#storeFailure(key)
        finished()
      },
    }
    const driver = new Driver(this.#store, key, run, length, listener, backing)
    this.#drivers.set(key, driver)
    this.#ticker ??= setInterval(() => this.#tick(), TICK_MS)
    this.emit('progress')
    return driver
  }

  #tick(): void {
    const version = this.#store.database.foreignVersion()
    for (const driver of this.#drivers.values()) driver.tick(version !== this.#foreignVersion)
    this.#foreignVersion = version
    if (this.#drivers.size > 0) return
    clearInterval(this.#ticker)
    this.#ticker = undefined
  }

  /** Ends the run from its last commit, as soon as the database takes a write again. */
  #storeFailure(key: number): void {
    const failure = this.#unstored.get(key)
    if (!failure || this.#isClosed) return
    // Failures are told of by the time at which they ended, so an old one would never be.
    const ending = { ...failure, at: Date.now() }
    const { database, journals } = this.#store
    try {
      database.withoutWaiting(() =>
        database.write(() => {
          // Another process has taken it over, and what that makes of it stands.
          if (!journals.isMine(key)) return
          const events = journals.read(key)
          const run = replay(events)
          const closed = advance(run, ending).flatMap((command) => (command.type === 'withdraw' ? command.task.id : []))
          journals.append(key, run, { ...emptyBatch(events.length), events: [ending], closed })
        }),
      )
      this.#unstored.delete(key)
      this.emit('progress')
    } catch {
      setTimeout(() => this.#storeFailure(key), STORE_FAILURE_EVERY_MS).unref()
    }
  }
}
