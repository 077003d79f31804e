import { present, Refusal } from '#shared/errors.ts'
import { replay } from '#shared/run/advance.ts'
import { hasEnded, type RunEvent } from '#shared/run/events.ts'
import { causeKey } from '#shared/run/flaws.ts'
import { isOver, nextWake } from '#shared/run/queries.ts'
import { type OpenTask, type ReceiptHead, receiptHead } from '#shared/run/receipt.ts'
import type { Run } from '#shared/run/state.ts'
import type { JsonObject } from '#shared/value.ts'
import { clipped } from '#shared/wording.ts'
import { dismissEarlierTries } from './activity.ts'
import type { Database } from './database.ts'
import { noteFailure } from './failures.ts'
import { type Hashes, pack, unpacker } from './packing.ts'
import type { Presence } from './presence.ts'
import { noteLargeValues } from './retention.ts'
import { asideOf } from './run-marks.ts'
import type { Progress } from './runs.ts'
import { addRunSpend } from './spend.ts'
import { noteSuccess } from './triggers.ts'
import { settleClaims, WorkflowStates } from './workflow-state.ts'

/** What others leave for a run's owner. An answer `inTurn` is taken up once no other run of its workflow is running. */
export type Signal =
  | { type: 'stop' }
  | { type: 'answer'; task: string; values: JsonObject; asStarted: boolean; inTurn?: true; from?: string }

/** What a run has done since its last commit. */
export interface Batch {
  /** The number of the first event. */
  from: number
  events: RunEvent[]
  opened: OpenTask[]
  closed: string[]
  signalsRead: number[]
  isDurable?: boolean
}

const LONGEST_TITLE = 2000

/** A statement for each event would take twice as long. */
const EVENTS_AT_ONCE = 16
const INSERT_MANY = `INSERT INTO events SELECT ?, ? + column1, column2
  FROM (VALUES ${Array.from({ length: EVENTS_AT_ONCE }, (_, place) => `(${place}, ?)`).join(', ')})`

/** A run that only begins the same call again is at the same point. */
function isProgress(event: RunEvent): boolean {
  return 'path' in event && !['model.called', 'model.queued', 'change.begun'].includes(event.type)
}

function progressOf({ root }: Run): string {
  const progress: Progress = {
    usage: root.usage,
    steps: root.steps.length,
    stepsOver: root.steps.filter(isOver).length,
  }
  return JSON.stringify(progress)
}

/** Runs' journals, and who may append to each. A run is named by its row's key. */
export class Journals {
  readonly #database: Database
  readonly #presence: Presence
  readonly #hashes: Hashes = new Map()

  constructor(database: Database, presence: Presence) {
    this.#database = database
    this.#presence = presence
  }

  #pack(run: number, record: object, hashes?: Hashes): string {
    return noteLargeValues(this.#database, run, pack(this.#database, record, hashes))
  }

  /** Stores a new run, owned by this process. */
  create(run: Run): number {
    const database = this.#database
    const { start } = run
    return database.write(() => {
      database.checkVersion()
      const head = pack(database, receiptHead(run))
      const { key } = present(
        database.get<{ key: number }>(
          `INSERT INTO runs (id, workspace, workflow, status, owner, started, progress, head, aside, family)
         VALUES (?, ?, ?, 'running', ?, ?, ?, ?, ?, (SELECT coalesce(family, id) FROM runs WHERE id = ?)) RETURNING key`,
          start.run,
          start.workspace,
          start.workflow,
          this.#presence.name,
          start.at,
          progressOf(run),
          head,
          asideOf(start),
          start.reuses?.run ?? null,
        ),
      )
      if (start.origin === 'canvas') dismissEarlierTries(database, key)
      noteLargeValues(database, key, head)
      database.run('INSERT INTO events VALUES (?, 0, ?)', key, this.#pack(key, start))
      // A cluster has a state of its own, and this machine's files would be sent there.
      if (!start.cluster) new WorkflowStates(database).giveFiles(start)
      return key
    })
  }

  isFree(owner: string | null): boolean {
    return owner === null || !this.#presence.isAlive(owner)
  }

  /** Makes this process the owner of a run that has not ended, unless one that is alive has it. */
  claim(run: number): boolean {
    const database = this.#database
    return database.write(() => {
      database.checkVersion()
      const row = database.get<{ owner: string | null }>('SELECT owner FROM runs WHERE key = ? AND ended IS NULL', run)
      if (!row || !this.isFree(row.owner)) return false
      database.run(
        `UPDATE runs SET owner = ?, status = 'running', wake_at = NULL, crashes = crashes + (owner IS NOT NULL) WHERE key = ?`,
        this.#presence.name,
        run,
      )
      return true
    })
  }

  /** How many of a run's owners have died since it last moved on. */
  crashes(run: number): number {
    return this.#database.get<{ crashes: number }>('SELECT crashes FROM runs WHERE key = ?', run)?.crashes ?? 0
  }

  /** A run that waits or has ended is let go in the same transaction. */
  append(key: number, run: Run, batch: Batch): void {
    const database = this.#database
    database[batch.isDurable ? 'writeDurably' : 'write'](() => {
      const owner = this.#presence.name
      // The run that it is an item of has its cost too.
      if (!run.start.itemOf) addRunSpend(database, key, run.root.usage, run.now)
      const isMine = database.run(
        'UPDATE runs SET status = ?, owner = ?, wake_at = ?, progress = ?, crashes = iif(?, 0, crashes) WHERE key = ? AND owner = ?',
        run.status,
        run.status === 'running' ? owner : null,
        run.status === 'waiting' ? (nextWake(run) ?? null) : null,
        progressOf(run),
        Number(batch.events.some(isProgress)),
        key,
        owner,
      )
      if (!isMine) throw new Refusal('Another process has taken this run over.')

      this.#insert(key, batch)
      for (const { form, details, ...task } of batch.opened) {
        const summary = JSON.stringify({ ...task, title: clipped(task.title, LONGEST_TITLE) })
        const content = this.#pack(key, { form, details, title: task.title })
        database.run(
          'INSERT INTO tasks (id, run, summary, content) VALUES (?, ?, ?, ?)',
          task.id,
          key,
          summary,
          content,
        )
      }
      for (const id of batch.closed) database.run('DELETE FROM tasks WHERE id = ?', id)
      for (const signal of batch.signalsRead) database.run('DELETE FROM signals WHERE key = ?', signal)

      if (hasEnded(run.status)) {
        this.#end(key, receiptHead(run), run.now)
        database.run('DELETE FROM signals WHERE run = ?', key)
        if (!run.start.cluster) noteSuccess(database, key, run.start)
        // Nobody watches a worker's run, so the items that it got past would be missed.
        const hasLostItems = run.status === 'done' && run.start.origin === 'worker' && run.flaws.items.size > 0
        if (run.status === 'failed' || hasLostItems) noteFailure(database, key, run.start)
        // A run that is driven lets go of the members of its groups' finished items.
        settleClaims(database, key, (paths) =>
          paths.every((path) => run.nodes.has(path)) ? run : replay(this.read(key)),
        )
      }
      if (run.status !== 'running') {
        database.run('DELETE FROM streams WHERE run = ?', key)
        this.#hashes.clear()
      }
    })
  }

  #insert(run: number, { from, events }: Batch): void {
    const bodies = events.map((event) => this.#pack(run, event, this.#hashes))
    let done = 0
    for (; done + EVENTS_AT_ONCE <= bodies.length; done += EVENTS_AT_ONCE)
      this.#database.run(INSERT_MANY, run, from + done, bodies.slice(done, done + EVENTS_AT_ONCE))
    for (; done < bodies.length; done += 1)
      this.#database.run('INSERT INTO events VALUES (?, ?, ?)', run, from + done, bodies[done])
  }

  #end(run: number, head: ReceiptHead, at: number): void {
    const cause = head.trouble ? causeKey(head.trouble) : null
    const sql = 'UPDATE runs SET ended = ?, head = ?, cause = ?, quiet = ? WHERE key = ?'
    this.#database.run(sql, at, this.#pack(run, head, this.#hashes), cause, Number(head.quiet === true && !cause), run)
  }

  isMine(run: number): boolean {
    return Boolean(this.#database.get('SELECT 1 FROM runs WHERE key = ? AND owner = ?', run, this.#presence.name))
  }

  /** Ends a run whose journal cannot be folded, and so cannot be added to. The journal is kept as it is. */
  writeOff(run: number, head: ReceiptHead, at: number): void {
    const database = this.#database
    database.write(() => {
      database.run(`UPDATE runs SET status = 'failed', owner = NULL WHERE key = ?`, run)
      this.#end(run, { ...head, trouble: { code: 'other', step: null, title: null, reason: head.error ?? '' } }, at)
      noteFailure(database, run)
      settleClaims(database, run)
      for (const table of ['tasks', 'signals', 'streams']) database.run(`DELETE FROM ${table} WHERE run = ?`, run)
    })
  }

  /** Leaves a run that is under way for the next process to take up. */
  abandon(run: number): void {
    this.#database.run('UPDATE runs SET owner = NULL WHERE key = ? AND owner = ?', run, this.#presence.name)
  }

  read(run: number, { from = 0, limit = -1, previews = false } = {}): RunEvent[] {
    const unpack = unpacker(this.#database, { previews })
    const sql = 'SELECT body FROM events WHERE run = ? AND number >= ? ORDER BY number LIMIT ?'
    const events = this.#database.all<{ body: string }>(sql, run, from, limit).map(({ body }) => unpack<RunEvent>(body))
    // The workspace may have been moved since, which changes the run's row and not its journal.
    if (events[0]?.type === 'run.started')
      Object.assign(events[0], this.#database.get('SELECT workspace FROM runs WHERE key = ?', run))
    return events
  }

  length(run: number): number {
    return (
      this.#database.get<{ length: number }>('SELECT max(number) + 1 AS length FROM events WHERE run = ?', run)
        ?.length ?? 0
    )
  }

  signal(run: number, signal: Signal): void {
    const sql = 'INSERT INTO signals (run, body) SELECT key, ? FROM runs WHERE key = ? AND ended IS NULL'
    this.#database.write(() => {
      this.#database.checkVersion()
      this.#database.run(sql, JSON.stringify(signal), run)
    })
  }

  signals(run: number, after = 0): { key: number; signal: Signal }[] {
    const sql = 'SELECT key, body FROM signals WHERE run = ? AND key > ? ORDER BY key'
    return this.#database
      .all<{ key: number; body: string }>(sql, run, after)
      .map(({ key, body }) => ({ key, signal: JSON.parse(body) }))
  }

  /** Text that is being written is no part of the journal. This one row shows it to other processes. */
  writeStreams(run: number, streams: Record<string, string>): void {
    this.#database.run('REPLACE INTO streams VALUES (?, ?)', run, JSON.stringify(streams))
  }

  readStreams(run: number): Record<string, string> {
    return JSON.parse(this.#database.get<{ body: string }>('SELECT body FROM streams WHERE run = ?', run)?.body ?? '{}')
  }
}
