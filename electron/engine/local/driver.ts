import { present } from '#shared/errors.ts'
import type { Rename } from '#shared/references.ts'
import { advance, outstanding } from '#shared/run/advance.ts'
import { failedAs } from '#shared/run/endings.ts'
import { type EventBody, hasEnded, type RunEvent, type Task } from '#shared/run/events.ts'
import { forgetMembers } from '#shared/run/groups.ts'
import { beginLog, logEvent, type RunLog } from '#shared/run/log.ts'
import { nextWake } from '#shared/run/queries.ts'
import { placeTask } from '#shared/run/receipt.ts'
import type { Run, RunNode } from '#shared/run/state.ts'
import type { Signal } from '../../store/journals.ts'
import type { Store } from '../../store/store.ts'
import { isFolder } from '../../workspace/paths.ts'
import { timeUp } from '../execution/failures.ts'
import type { JobHost } from '../execution/job.ts'
import { JobQueue } from '../execution/job-queue.ts'
import type { RunStorage } from '../execution/storage.ts'
import { changeTask, missingTask } from './changes.ts'
import { CRASHES_TO_HOLD, crashTask } from './crashes.ts'
import { Journal } from './journal.ts'
import { budgetTask, lateBeginning } from './monthly-budget.ts'
import { storageIn } from './storage.ts'
import { Streams } from './streams.ts'
import { RelayedQuestions } from './withdrawals.ts'

const LARGE_TEXT = 100_000

export interface DriverListener {
  /** Something of the run can now be shown. */
  progressed(): void
  streamed(): void
  /** Someone outside is being told that their question was withdrawn, which may outlast the run. */
  withdrawing(told: Promise<void>): void
  /** The run has ended or is waiting, and this process no longer owns it. */
  finished(): void
  /** The journal cannot be written. What is in memory is ahead of it, and of no further use. */
  broke(error: unknown): void
}

/** For a cluster's run: what decides in place of this machine's database, which then has only a working copy. */
export interface Backing {
  crashes: number
  /** A workflow whose files differ here. */
  changed: string | undefined
  /** Those of the run's own allow rules that count here. */
  allow: string[]
  storage: Partial<RunStorage>
  /** Resolves once all that is stored so far is agreed, or the run has been released. */
  agreed(): Promise<void>
  broke(error: unknown): void
}

/** Drives one run that this process owns, until it ends or has to wait. */
export class Driver implements JobHost {
  readonly run: Run
  readonly storage: RunStorage
  readonly streams: Streams
  readonly #store: Store
  readonly #key: number
  readonly #listener: DriverListener
  readonly #journal: Journal
  readonly #jobs: JobQueue
  readonly #relayed: RelayedQuestions
  readonly #backing: Backing | undefined
  readonly #ending = Promise.withResolvers<void>()
  /** Resolves once this process no longer drives the run. */
  readonly over = this.#ending.promise
  #reading: RunLog | undefined
  #lastSignal = 0
  #wakeAt: number | undefined
  #isOver = false
  isReleasing = false

  constructor(store: Store, key: number, run: Run, length: number, listener: DriverListener, backing?: Backing) {
    this.run = run
    this.storage = { ...storageIn(store), ...backing?.storage }
    this.#backing = backing
    this.#store = store
    this.streams = new Streams((streams) =>
      store.database.withoutWaiting(() => store.journals.writeStreams(key, streams)),
    )
    this.#key = key
    this.#listener = listener
    this.#wakeAt = nextWake(run)
    this.#relayed = new RelayedQuestions(this)
    this.#journal = new Journal(store, key, run, length, {
      committed: () => {
        listener.progressed()
        if (hasEnded(run.status)) this.#finish(listener.finished)
      },
      failed: (error) => this.#break(error),
    })
    this.#jobs = new JobQueue(this, {
      answered: (runNode, event) => {
        this.streams.end(runNode.path)
        if (event) this.#guarded(() => this.emit(event))
      },
      drained: () => this.#guarded(() => this.#restIfIdle()),
      stranded: () => this.#guarded(() => this.#holdForWorkspace()),
    })
  }

  start(): void {
    const { awaitsBudget, start } = this.run
    if (awaitsBudget) this.emit({ type: 'run.held', task: budgetTask(present(start.overBudget)) })
    else for (const order of outstanding(this.run)) this.#jobs.add(order)
    this.#jobs.wake()
  }

  renames(): Rename[] {
    return this.#store.renames.since(this.run.start)
  }

  /**
   * Goes on with a run that waited or was cut off. It is held if its workspace is missing, a workflow of it has
   * changed, or it keeps crashing.
   */
  resume(changedWorkflow: string | undefined, crashes: number): void {
    this.emit({ type: 'run.resumed' })
    this.#guarded(() => this.readSignals())
    if (this.#isOver || hasEnded(this.run.status)) return
    if (!isFolder(this.run.start.workspace)) {
      this.#holdForWorkspace()
      return
    }
    if (this.run.held?.kind === 'missing') this.emit({ type: 'run.released', asStarted: false })
    const isChanged = changedWorkflow !== undefined && !this.run.asStarted
    if (!isChanged && this.run.held?.kind === 'changed') this.emit({ type: 'run.released', asStarted: false })
    if (!this.run.held && (isChanged || crashes >= CRASHES_TO_HOLD))
      this.emit({ type: 'run.held', task: isChanged ? changeTask(changedWorkflow) : crashTask(crashes) })
    if (this.run.held) this.#jobs.cancelAll()
    else this.start()
  }

  emit(body: EventBody): void {
    const { run } = this
    if (this.#isOver || hasEnded(run.status)) return
    if (body.type === 'run.ended') {
      this.#jobs.cancelAll()
      this.#recordCutOffCalls()
    }
    const event = body as RunEvent
    // Times never go back, though the system's clock may.
    event.at = Math.max(Date.now(), run.now)
    const commands = advance(run, event)
    this.#journal.append(event)
    if (this.#reading) logEvent(this.#reading, event)
    // Large texts take no time to make and long to store, and Stop is not heard during a commit.
    if (event.type === 'step.done' && event.output.text.length > LARGE_TEXT) this.#jobs.endSlice()
    this.#noteWaits(event)
    for (const command of commands) {
      if (command.type === 'withdraw') this.#withdraw(command.task, event)
      else if (command.type === 'cancel') this.#cancel(command.runNode)
      else this.#jobs.add(command)
    }
    this.#recordCutOffCalls()
    forgetMembers(run, event)
    this.#jobs.wake()
  }

  /** For a run that has only just started: puts its events into words as they come, so that nobody need fold it again. */
  keepLog(): void {
    if (this.#journal.length === 1) this.#reading = beginLog(this.run)
  }

  /** Commits, and gives the run with what is new in its log. Undefined if none is kept, or the journal has broken. */
  takeLog(): RunLog | undefined {
    this.#journal.flush()
    return this.#reading && { ...this.#reading, log: this.#reading.log.splice(0) }
  }

  committed(): Promise<void> | undefined {
    const [stored, backing] = [this.#journal.committed(), this.#backing]
    return backing ? Promise.resolve(stored).then(() => backing.agreed()) : stored
  }

  transact(work: () => EventBody[]): void {
    this.#guarded(() =>
      this.#store.database[this.#journal.batch.isDurable ? 'writeDurably' : 'write'](() => {
        for (const event of work()) this.emit(event)
        this.#journal.commit()
      }),
    )
  }

  commitDurably(): void {
    if (!this.#isOver && !hasEnded(this.run.status)) this.#journal.batch.isDurable = true
  }

  stream(path: string, text: string): void {
    this.streams.add(path, text)
    this.#listener.streamed()
  }

  clearStream(path: string): void {
    this.streams.end(path)
  }

  readSignals(): void {
    if (this.#isOver) return
    for (const { key, signal } of this.#store.journals.signals(this.#key, this.#lastSignal)) {
      this.#lastSignal = key
      this.#journal.batch.signalsRead.push(key)
      this.#obey(signal)
    }
  }

  /** Called often. Time limits and timers go by the clock, so that none is cut short or stands still in sleep. */
  tick(mayHaveSignals: boolean): void {
    this.#guarded(() => {
      if (mayHaveSignals) this.readSignals()
      for (const runNode of this.run.held ? [] : this.run.timed) {
        const event = timeUp(this.run, runNode, Date.now())
        if (event) this.emit(event)
      }
      this.#fireTimers()
      this.streams.share()
    })
  }

  /** Starts no further work, and releases the run once none is under way. Call it until then. */
  drain(): void {
    if (this.#jobs.hold()) this.release()
  }

  /** Leaves the run as it stands, for the next process to take up. */
  release(): void {
    if (this.#isOver) return
    this.isReleasing = true
    this.#jobs.cancelAll()
    this.#journal.flush()
    this.#guarded(() => {
      if (!this.#isOver) this.#store.journals.abandon(this.#key)
    })
    this.#finish(this.#listener.finished)
  }

  #holdForWorkspace(): void {
    if (!this.run.held) this.emit({ type: 'run.held', task: missingTask(this.run.start.workspace) })
    this.#jobs.cancelAll()
  }

  #recordCutOffCalls(): void {
    if (this.#jobs.cutOffCalls.length > 0) for (const call of this.#jobs.cutOffCalls.splice(0)) this.emit(call)
  }

  #cancel(runNode: RunNode): void {
    this.#jobs.cancel(runNode)
    this.streams.end(runNode.path)
  }

  #withdraw(task: Task, cause: RunEvent): void {
    this.#journal.batch.closed.push(task.id)
    const told = this.#relayed.close(task, cause)
    if (told) this.#listener.withdrawing(told)
  }

  #noteWaits(event: RunEvent): void {
    const runNode = 'path' in event ? this.run.nodes.get(event.path) : this.run.root
    if (runNode && 'task' in event) this.#journal.batch.opened.push(placeTask(this.run, runNode, event.task))
    if (runNode && event.type === 'task.opened') this.#relayed.note(runNode)
    const wakeAt = event.type === 'run.released' ? nextWake(this.run) : runNode?.wait?.wakeAt
    if (wakeAt !== undefined) this.#wakeAt = Math.min(wakeAt, this.#wakeAt ?? wakeAt)
  }

  #obey(signal: Signal): void {
    const isChoice = signal.type === 'answer' && signal.task === this.run.held?.id
    if (signal.type === 'stop' || (isChoice && signal.values.action === 'stop')) {
      this.emit({ type: 'run.ended', ...failedAs('stopped', null) })
      return
    }
    if (isChoice || signal.asStarted) {
      const wasHeld = this.run.held !== undefined
      const asStarted = signal.asStarted || this.run.held?.kind === 'changed'
      if (this.run.held?.kind !== 'budget') this.emit({ type: 'run.released', asStarted })
      else
        this.transact(() => [{ type: 'run.released', asStarted, begins: lateBeginning(this.#store, this.run.start) }])
      if (wasHeld) this.start()
    }
    const runNode = this.run.waiting.values().find(({ wait }) => wait?.task?.id === signal.task)
    const { values, from } = signal
    if (runNode) this.emit({ type: 'task.answered', path: runNode.path, values, ...(from && { from }) })
  }

  #fireTimers(): void {
    const now = Date.now()
    if (this.run.held || (this.#wakeAt ?? Number.POSITIVE_INFINITY) > now) return
    // An answer that was accepted before its deadline wins. The lock waits for one that is being written just now.
    this.#store.database.write(() => this.readSignals())
    for (const { path, wait } of this.run.waiting)
      if ((wait?.wakeAt ?? Number.POSITIVE_INFINITY) <= now) this.emit({ type: 'timer.fired', path })
    this.#wakeAt = nextWake(this.run)
  }

  #restIfIdle(): void {
    const isIdle = (): boolean =>
      !this.#isOver && this.run.status === 'running' && (this.run.held !== undefined || this.run.root.slot === 'none')
    if (isIdle()) this.#fireTimers()
    if (!isIdle()) return
    // In one transaction, so that no signal can come between the last look and the letting go.
    this.#store.database.write(() => {
      this.readSignals()
      if (isIdle()) this.emit({ type: 'run.waiting' })
      if (this.run.status === 'waiting') this.#journal.commit()
    })
    if (this.run.status === 'waiting') this.#finish(this.#listener.finished)
  }

  #guarded(work: () => void): void {
    try {
      work()
    } catch (error) {
      this.#break(error)
    }
  }

  #break(error: unknown): void {
    this.#reading = undefined
    // Another runner goes on with a cluster's run, so its items and remote tasks must not be called off.
    this.isReleasing ||= this.#backing !== undefined
    this.#finish(() => this.#listener.broke(error))
  }

  #finish(tell: () => void): void {
    if (this.#isOver) return
    this.#isOver = true
    this.#jobs.cancelAll()
    this.#journal.discard()
    tell()
    this.#ending.resolve()
  }
}
