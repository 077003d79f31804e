import type { ClusterStanding } from '#shared/cluster.ts'
import { present, toFailure } from '#shared/errors.ts'
import { advance, replay, startRun } from '#shared/run/advance.ts'
import { failedAs } from '#shared/run/endings.ts'
import { type EventOf, hasEnded, type RunEvent, type Task } from '#shared/run/events.ts'
import { forgetMembers } from '#shared/run/groups.ts'
import { placeTask } from '#shared/run/receipt.ts'
import type { Run } from '#shared/run/state.ts'
import { largeHashesIn, unpacker } from '../../store/packing.ts'
import type { Store } from '../../store/store.ts'
import { emptyBatch } from '../local/journal.ts'
import type { Head } from './protocol.ts'
import { fileName, stretchesOf, valueName } from './segments.ts'
import type { SharedFolder } from './shared-folder.ts'
import { Turns } from './turns.ts'

const ROWS_AT_ONCE = 2000

/** Signing in on this machine does nothing for a runner, and so answers none of its tasks. */
function asSeenFromAfar({ signIn, ...task }: Task): Task {
  if (!signIn) return task
  const note = `This run is on a cluster, whose runners have sign-ins of their own. Sign in on each, and then try again: stepwell connect ${signIn.name}`
  return { ...task, note }
}

/** Keeps copies of a cluster's journals in SQLite, as runs that no process here may claim. */
export class Mirror {
  readonly #store: Store
  readonly #folder: SharedFolder
  readonly #turns = new Turns()
  /** Of the runs that are under way: the state so far, and the place in the store. */
  readonly #folded = new Map<string, { run: Run; length: number }>()
  readonly #read = new Map<string, Head>()

  constructor(store: Store, folder: SharedFolder) {
    this.#store = store
    this.#folder = folder
  }

  #lengthOf(id: string): number {
    const row = this.#store.runs.find(id)
    return row ? this.#store.journals.length(row.key) : 0
  }

  /** Brings the copy up to `head`. A run that is new here goes to `workspace`, if that `accepts` it. */
  catchUp(
    id: string,
    head: Head,
    workspace: string,
    accepts?: (start: EventOf<'run.started'>) => boolean,
  ): Promise<boolean> {
    return this.#turns.take(id, async () => {
      const before = this.#lengthOf(id)
      if (head.length <= before) return false
      let [from, rows, files] = [before, [] as string[], [] as string[]]
      const store = async (): Promise<boolean> => {
        const events = await this.#unpack(id, rows)
        const [first] = events
        if (first?.type === 'run.started' && accepts?.(Object.assign(first, { workspace })) === false) return false
        for (const hash of files)
          await this.#store.files.bring(`run ${id}`, hash, () => this.#folder.read(fileName(id, hash)))
        this.#append(id, from, first?.type === 'run.started' ? [{ ...first, workspace }, ...events.slice(1)] : events)
        ;[from, rows, files] = [from + rows.length, [], []]
        return true
      }
      for await (const stretch of stretchesOf(this.#folder, id, head, from, this.#read.get(id))) {
        rows.push(...stretch.rows.slice(Math.max(0, from - stretch.from)))
        files.push(...stretch.files)
        if ((rows.length >= ROWS_AT_ONCE || from === 0) && !(await store())) return false
      }
      if (rows.length > 0) await store()
      if (this.#folded.has(id)) this.#read.set(id, head)
      return true
    })
  }

  async #unpack(id: string, rows: string[]): Promise<RunEvent[]> {
    const values = new Map<string, string>()
    for (const hash of new Set(rows.flatMap(largeHashesIn)))
      values.set(hash, await this.#folder.readText(valueName(id, hash)))
    return rows.map(unpacker(this.#store.database, { bodies: values })<RunEvent>)
  }

  /** Another process may have stored some of them meanwhile. */
  #append(id: string, from: number, given: RunEvent[]): void {
    const { database, journals, runs, clusterRuns } = this.#store
    const cached = this.#folded.get(id)
    this.forget(id)
    const folded = database.write(() => {
      const [start] = given
      if (start?.type === 'run.started' && !runs.find(id))
        clusterRuns.stand(journals.create(startRun(start)), { phase: 'queued' })
      const { key, ended } = present(runs.find(id), 'The run')
      const length = journals.length(key)
      const events = given.slice(length - from)
      if (events.length === 0 || ended !== null) return undefined
      const run = cached?.length === length ? cached.run : replay(journals.read(key))
      const batch = { ...emptyBatch(length), events }
      for (const event of events) {
        const commands = advance(run, event)
        const runNode = 'path' in event ? run.nodes.get(event.path) : run.root
        if (runNode && 'task' in event) batch.opened.push(placeTask(run, runNode, asSeenFromAfar(event.task)))
        for (const command of commands) if (command.type === 'withdraw') batch.closed.push(command.task.id)
        forgetMembers(run, event)
      }
      clusterRuns.append(key, run, batch)
      return { run, length: length + events.length }
    })
    if (folded?.run.status === 'running') this.#folded.set(id, folded)
  }

  /** Adds an event that this machine has made to a run that nobody drives. */
  add(id: string, event: RunEvent): void {
    this.#append(id, this.#lengthOf(id), [event])
  }

  /** For a run that the cluster has given up, with no word of that in its journal. With no reason, it was stopped. */
  end(id: string, reason?: unknown): void {
    const row = this.#store.runs.find(id)
    if (!row || hasEnded(row.status)) return
    const outcome = reason === undefined ? failedAs('stopped', null) : failedAs('failed', toFailure(reason))
    this.add(id, { type: 'run.ended', at: Date.now(), ...outcome })
  }

  /** True if that is news. */
  stand(id: string, standing: ClusterStanding): boolean {
    const row = this.#store.runs.find(id)
    return row !== undefined && this.#store.clusterRuns.stand(row.key, standing)
  }

  forget(id: string): void {
    this.#folded.delete(id)
    this.#read.delete(id)
  }
}
