import type { RunSummary, RunUpdate } from '#shared/api.ts'
import { present, Refusal } from '#shared/errors.ts'
import { hasEnded, type RunEvent, type RunStatus } from '#shared/run/events.ts'
import { forgetMembers } from '#shared/run/groups.ts'
import { type RunLog, readOn } from '#shared/run/log.ts'
import { inputOf } from '#shared/run/queries.ts'
import { listTask, type Receipt, type ReceiptHead, receiptOf, type TaskListing } from '#shared/run/receipt.ts'
import type { StepRun } from '#shared/run/state.ts'
import type { Value } from '#shared/value.ts'
import { idFrom, newId } from '../../engine/execution/ids.ts'
import { changedWorkflow } from '../../engine/local/changes.ts'
import type { Driver } from '../../engine/local/driver.ts'
import type { Engine } from '../../engine/local/engine.ts'
import { standingOf } from '../../store/cluster-runs.ts'
import { CLUSTER } from '../../store/presence.ts'
import type { RunRow } from '../../store/runs.ts'
import type { Store } from '../../store/store.ts'
import { isFolder } from '../../workspace/paths.ts'
import { Files } from '../files/files.ts'
import type { WorkspaceLocator } from '../workspaces/locator.ts'
import { Changes } from './changes.ts'
import { prepareRun, type RunRequest } from './starting.ts'

const EVENTS_IN_A_BATCH = 5000
const LOOK_AGAIN_MS = 50

export class Runs {
  readonly files: Files
  readonly changes: Changes
  readonly #store: Store
  readonly #engine: Engine
  readonly #locator: WorkspaceLocator
  /** The run last read in full, since people look at one step after another. */
  #latest: { key: number; reading: RunLog } | undefined
  /** The run that a command has started, until it has followed it as far as it was driven, and how much it has been told. */
  #own: { id: string; driver: Driver; told: number } | undefined

  constructor(store: Store, engine: Engine, locator: WorkspaceLocator) {
    this.files = new Files(store.files)
    this.changes = new Changes(store, this)
    this.#store = store
    this.#engine = engine
    this.#locator = locator
  }

  /** The same request with the same `key` gives the earlier run, for as long as that is kept. */
  async start(request: RunRequest, key?: string): Promise<string> {
    const { database, runs } = this.#store
    if (key === undefined) {
      const start = await prepareRun(request, runs)
      this.#engine.start(start)
      return start.run
    }
    const id = idFrom(JSON.stringify(request), key)
    if (runs.find(id)) return id
    const start = await prepareRun({ ...request, id }, runs)
    // A repeat may have come while this one was being prepared.
    this.#engine.start(start, (create) => database.write(() => (runs.find(id) ? undefined : create())))
    return id
  }

  /** For a command, where a file input is given as a path. */
  async startWithPaths(request: RunRequest): Promise<string> {
    const id = newId()
    const start = await prepareRun({ ...request, id }, this.#store.runs, (fields) =>
      this.files.fromPaths(id, fields, request.inputs, request.workspace),
    )
    this.#engine.start(start)
    const driver = this.#engine.driverOf(id)
    driver?.keepLog()
    this.#own = driver && { id, driver, told: 0 }
    return id
  }

  stop(id: string): void {
    const row = this.row(id)
    if (hasEnded(row.status)) return
    this.#store.journals.signal(row.key, { type: 'stop' })
    this.#engine.claim(row)
  }

  row(id: string): RunRow {
    const row = this.#store.runs.find(id)
    if (!row) throw new Refusal(`There is no run "${id}".`)
    return this.#engine.unstoredFailure(row.key) ? { ...row, status: 'failed' } : row
  }

  /** Takes the run up if it is free and has something to do, and gives its status. */
  goOn(id: string): RunStatus {
    if (this.#engine.isDriving(id)) return 'running'
    const row = this.row(id)
    if (row.owner === CLUSTER) return this.#store.journals.signals(row.key).length > 0 ? 'running' : row.status
    const isDue = (): boolean =>
      (row.wake_at ?? Number.POSITIVE_INFINITY) <= Date.now() || this.#store.journals.signals(row.key).length > 0
    if (row.status !== 'running' && !(row.status === 'waiting' && (isDue() || this.#isPutBack(row)))) return row.status
    this.#engine.claim(row)
    return 'running'
  }

  /** Whether the run is held for a change that has since been undone, or for a workspace that is back. */
  #isPutBack({ id, workspace, workflow }: RunRow): boolean {
    const { run } = this.read(id)
    if (run.held?.kind === 'missing') return isFolder(this.#locator.locate(workspace))
    return run.held?.kind === 'changed' && changedWorkflow(this.#store, run, workflow) === undefined
  }

  summary(row: RunRow): RunSummary {
    const summary = this.#store.runs.summary(row)
    const failure = this.#engine.unstoredFailure(row.key)
    return failure ? { ...summary, status: 'failed', mark: 'failed', error: failure.error, ended: failure.at } : summary
  }

  /** Resolves when a run of this process moves on, or when it is time to look for another's. */
  nextLook(): Promise<void> {
    return new Promise((resolve) => {
      const look = (): void => {
        clearTimeout(timer)
        this.#engine.off('progress', look)
        resolve()
      }
      const timer = setTimeout(look, LOOK_AGAIN_MS)
      this.#engine.on('progress', look)
    })
  }

  summaries(workspace: string, workflow: string | undefined, limit: number): RunSummary[] {
    return this.#store.runs.list(workspace, workflow, limit).map((row) => this.summary(row))
  }

  running(): RunSummary[] {
    return this.#store.runs
      .running()
      .map((row) => this.summary(row))
      .filter(({ status }) => status === 'running')
  }

  countWaiting(): number {
    return this.#store.runs.countWaiting()
  }

  underWay(workspace: string, workflow: string): string | null {
    return this.#store.runs.underWay(workspace, workflow)?.id ?? null
  }

  /** Receipts without their steps, newest first. */
  heads(
    workspace: string,
    workflow?: string,
    limit?: number,
  ): (ReceiptHead & Pick<RunSummary, 'mark' | 'sequel'> & { tasks: TaskListing[] })[] {
    const { runs, tasks } = this.#store
    const open = Map.groupBy(tasks.inWorkspace(workspace), ({ run }) => run)
    return runs
      .list(workspace, workflow, limit)
      .map((row) => ({ ...runs.head(row), ...runs.standing(row), tasks: (open.get(row.id) ?? []).map(listTask) }))
  }

  #events(key: number, options: { from: number; limit?: number; previews?: boolean }): RunEvent[] {
    const events = this.#store.journals.read(key, options)
    const failure = this.#engine.unstoredFailure(key)
    return failure && events.length !== options.limit && this.#store.journals.length(key) >= options.from
      ? [...events, failure]
      : events
  }

  /** The journal from an event on, for a window to fold. */
  follow(id: string, after: number): RunUpdate {
    const { key } = this.row(id)
    const events = this.#events(key, { from: after, limit: EVENTS_IN_A_BATCH, previews: true })
    return { events, hasMore: events.length === EVENTS_IN_A_BATCH, streams: this.#engine.streamsOf(key) }
  }

  /** The run as far as it is committed. */
  read(id: string): RunLog {
    const { key, workspace } = this.row(id)
    const latest = this.#latest?.key === key ? this.#latest.reading : undefined
    const known = latest?.run.start.workspace === workspace ? latest : undefined
    const reading = present(readOn(known, this.#events(key, { from: known?.length ?? 0 })))
    // A failure that is not stored is no part of the journal, which may yet go on another way.
    this.#latest = this.#engine.unstoredFailure(key) ? undefined : { key, reading }
    return reading
  }

  /**
   * As `read`, for one who only follows a run: its log has just what is new, finished items have no members, and large
   * values are previews, but for the run's own outcome.
   */
  skim(id: string, before?: RunLog): RunLog {
    const own = this.#own
    if (own?.id !== id) return this.#skimJournal(id, before && { ...before, log: [] })
    const kept = own.driver.takeLog()
    if (kept && this.#engine.driverOf(id) === own.driver) {
      own.told += kept.log.length
      return kept
    }
    this.#own = undefined
    const reading = this.#skimJournal(id, kept)
    // A driver that has broken is ahead of its journal, which was read from its start.
    return kept ? reading : { ...reading, log: reading.log.slice(own.told) }
  }

  #skimJournal(id: string, before: RunLog | undefined): RunLog {
    const [{ key }, from] = [this.row(id), before?.length ?? 0]
    const events = this.#events(key, { from, previews: true })
    if (events.at(-1)?.type === 'run.ended')
      events.splice(-1, 1, ...this.#events(key, { from: from + events.length - 1 }))
    const reading = present(readOn(before, events))
    for (const event of events) forgetMembers(reading.run, event)
    return reading
  }

  receipt(id: string): Receipt {
    const { run, log } = this.read(id)
    const undone = this.#store.runs.undone(id)
    const cluster = standingOf(this.row(id))
    return { ...receiptOf(run, log), ...(undone && { undone }), ...(cluster && { cluster }) }
  }

  #work(id: string, path: string): StepRun | undefined {
    const runNode = this.read(id).run.nodes.get(path)
    return runNode?.kind === 'step' && runNode.started !== undefined ? runNode : undefined
  }

  value(id: string, path: string, side: 'input' | 'output'): Value | undefined {
    const stepRun = this.#work(id, path)
    return stepRun && (side === 'input' ? inputOf(stepRun) : stepRun.output)
  }
}
