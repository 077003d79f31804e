import { EventEmitter } from 'node:events'
import type { RunSummary, TaskSummary } from '#shared/api.ts'
import type { Engine } from '../../engine/local/engine.ts'
import { isLocked } from '../../store/database.ts'
import type { RunRow } from '../../store/runs.ts'
import type { Store } from '../../store/store.ts'
import { isFolder } from '../../workspace/paths.ts'
import { logError } from '../app/log.ts'
import type { WorkspaceLocator } from '../workspaces/locator.ts'
import { releaseAffordable } from './held-runs.ts'
import type { History } from './history.ts'

const BUSY_POLL_MS = 100
const IDLE_POLL_MS = 500
const FIRST_PRUNING_MS = 5000
const PRUNE_EVERY_MS = 10 * 60_000
const NEWS_AFTER_MS = 30
/** Each change event has the window ask and draw again, so a busy run is told of no more often than this. */
const NEWS_EVERY_MS = 100
const STREAM_NEWS_EVERY_MS = 50
/** Thousands of timers may fall due in one sleep, and the window must go on answering meanwhile. */
const TAKEN_UP_AT_ONCE = 50

interface SupervisorEvents {
  runs: []
  streams: []
  tasks: []
  'tasks-opened': [tasks: TaskSummary[]]
  'run-failed': [run: RunSummary]
  fault: [error: unknown]
}

/** Keeps watch for as long as the app is up: takes up runs that were cut off or are due, and tells what has changed. */
export class RunSupervisor extends EventEmitter<SupervisorEvents> {
  readonly #store: Store
  readonly #engine: Engine
  readonly #locator: WorkspaceLocator
  readonly #history: History
  #pruning: NodeJS.Timeout | undefined
  #poll: NodeJS.Timeout | undefined
  #changeTimer: NodeJS.Timeout | undefined
  #toldAt = Number.NEGATIVE_INFINITY
  #streamTimer: NodeJS.Timeout | undefined
  #foreignVersion = 0
  #tasks = { count: 0, latest: 0 }
  #failures = { since: 0, told: new Set<string>() }
  isOn = false

  constructor(store: Store, engine: Engine, history: History, locator: WorkspaceLocator) {
    super()
    this.#store = store
    this.#engine = engine
    this.#locator = locator
    this.#history = history
    this.on('fault', (error) => logError('Keeping watch', error))
    this.on(
      'run-failed',
      ({ run, workflow, error, status }) => status === 'failed' && logError(`Run ${run} of /${workflow} failed`, error),
    )
  }

  start(): void {
    this.isOn = true
    this.#tasks = this.#store.tasks.tally()
    this.#failures.since = Date.now()
    this.#store.presence.sweep()
    this.#engine.on('progress', () => this.#tellSoon())
    this.#engine.on('stream', () => this.#tellOfStreamsSoon())
    this.#look()
    this.#pruning = setTimeout(() => this.#prune(), FIRST_PRUNING_MS)
  }

  stop(): void {
    this.isOn = false
    clearTimeout(this.#poll)
    clearTimeout(this.#changeTimer)
    clearTimeout(this.#pruning)
  }

  async #prune(): Promise<void> {
    try {
      if ((await this.#history.prune()) > 0) this.#tellSoon()
    } catch (error) {
      if (!isLocked(error)) this.emit('fault', error)
    }
    if (this.isOn) this.#pruning = setTimeout(() => this.#prune(), PRUNE_EVERY_MS)
  }

  // It goes by the clock and never by one long timer, which would overflow after 25 days and stand still in sleep.
  #look(): void {
    const { database, runs } = this.#store
    let delay = IDLE_POLL_MS
    this.#guarded(() => {
      const version = database.foreignVersion()
      if (version !== this.#foreignVersion) {
        this.#locator.tellOfMoves()
        this.#tellSoon()
      }
      this.#foreignVersion = version

      const [running, due] = [runs.running(), runs.due(Date.now(), TAKEN_UP_AT_ONCE)]
      due.push(...this.#heldInTurn())
      due.push(...this.#followWorkspaces(due))
      const refused = [...running, ...due].filter((row) => !this.#claim(row))
      const nextWake = (refused.length === 0 && runs.nextWake()) || Number.POSITIVE_INFINITY
      const untilDue = Math.max(nextWake - Date.now(), 1)
      delay = Math.min(running.length + due.length > 0 ? BUSY_POLL_MS : IDLE_POLL_MS, untilDue)
    })
    this.#poll = setTimeout(() => this.#look(), delay)
  }

  #heldInTurn(): RunRow[] {
    try {
      this.#store.database.withoutWaiting(() => releaseAffordable(this.#store))
    } catch (error) {
      if (!isLocked(error)) this.emit('fault', error)
    }
    return this.#store.held.inTurn()
  }

  /** Looks for the workspaces that are in use and were renamed, and gives runs that were held until theirs was back. */
  #followWorkspaces(due: RunRow[]): RunRow[] {
    const { database, appState, runs, triggers } = this.#store
    const stranded = runs.stranded()
    const users = [...due, ...stranded, ...triggers.all().filter(({ enabled }) => enabled)]
    const open = appState.get('recentWorkspaces')?.slice(0, 1) ?? []
    const present = new Set<string>()
    for (const workspace of new Set([...open, ...users.map(({ workspace }) => workspace)])) {
      try {
        if (isFolder(database.withoutWaiting(() => this.#locator.locate(workspace)))) present.add(workspace)
      } catch (error) {
        if (!isLocked(error)) this.emit('fault', error)
      }
    }
    const back = stranded.filter(({ workspace }) => present.has(workspace))
    return back.slice(0, TAKEN_UP_AT_ONCE).flatMap(({ id }) => runs.find(id) ?? [])
  }

  /** One run that cannot be taken up holds up no other, and a locked database does not hold up the window. */
  #claim(row: RunRow): boolean {
    try {
      if (this.#store.journals.isFree(row.owner)) this.#store.database.withoutWaiting(() => this.#engine.claim(row))
      return true
    } catch (error) {
      if (!isLocked(error)) this.emit('fault', error)
      return false
    }
  }

  #tellSoon(): void {
    if (!this.isOn || this.#changeTimer) return
    const delay = Math.max(NEWS_AFTER_MS, this.#toldAt + NEWS_EVERY_MS - performance.now())
    this.#changeTimer = setTimeout(() => this.#guarded(() => this.#tell()), delay)
  }

  /** Apart from other changes, since text comes far more often and changes no list. */
  #tellOfStreamsSoon(): void {
    this.#streamTimer ??= setTimeout(() => {
      this.#streamTimer = undefined
      if (this.isOn) this.emit('streams')
    }, STREAM_NEWS_EVERY_MS)
  }

  #tell(): void {
    const { runs, tasks } = this.#store
    this.#changeTimer = undefined
    this.#toldAt = performance.now()
    this.emit('runs')

    const before = this.#tasks
    this.#tasks = tasks.tally()
    if (this.#tasks.count !== before.count || this.#tasks.latest !== before.latest) this.emit('tasks')
    const opened = this.#tasks.latest > before.latest ? tasks.summaries({ after: before.latest }) : []
    if (opened.length > 0) this.emit('tasks-opened', opened)

    const failed = runs.failedSince(this.#failures.since)
    for (const row of failed) if (!this.#failures.told.has(row.id)) this.emit('run-failed', runs.summary(row))
    // Processes commit in another order than they read the clock, so the next look overlaps this one.
    this.#failures = {
      since: Math.max(this.#failures.since, Date.now() - 10_000),
      told: new Set(failed.map(({ id }) => id)),
    }

    // A run may just have set a timer that is due before the next look.
    if ((runs.nextWake() ?? Number.POSITIVE_INFINITY) < Date.now() + IDLE_POLL_MS) {
      clearTimeout(this.#poll)
      this.#look()
    }
  }

  #guarded(work: () => void): void {
    try {
      work()
    } catch (error) {
      this.emit('fault', error)
    }
  }
}
