import { setTimeout as sleep } from 'node:timers/promises'
import { noRunnerText } from '#shared/cluster.ts'
import { messageOf, present, Refusal, toFailure } from '#shared/errors.ts'
import type { EventOf } from '#shared/run/events.ts'
import { standingOf } from '../../store/cluster-runs.ts'
import type { Signal } from '../../store/journals.ts'
import type { RunRow } from '../../store/runs.ts'
import type { Store } from '../../store/store.ts'
import { type Cluster, rejectionOf } from './cluster.ts'
import { copySighted, lookUp, type Sighting, sightingOf } from './copying.ts'
import { liveRunners } from './health.ts'
import { Mirror } from './mirror.ts'
import { type Answer, type Head, ITEM_WORKFLOW, RUN_WORKFLOW, type RunState } from './protocol.ts'
import { runFolder, SegmentWriter } from './segments.ts'

const RUNNERS_KNOWN_MS = 1000
const FORGOTTEN = 'The cluster has no such run any more. It may have been started on another, or its server reset.'

/** A client's side of a queue: it hands runs over, and keeps copies of them in its own database. */
export class RemoteRuns {
  readonly cluster: Cluster
  readonly #store: Store
  readonly #workspace: string
  readonly #mirror: Mirror
  #runners = { at: 0, count: Promise.resolve(0) }

  constructor(cluster: Cluster, store: Store, workspace: string, mirror = new Mirror(store, cluster.folder)) {
    this.cluster = cluster
    this.#store = store
    this.#workspace = workspace
    this.#mirror = mirror
  }

  /** Gives the cluster a run that is stored here. A second time changes nothing, and gives false. */
  async submit(row: RunRow): Promise<boolean> {
    return this.send(row.id, await this.write(row))
  }

  /** Puts a run's start in the store, where it does nothing yet. */
  async write({ id, key }: RunRow): Promise<Head> {
    await using writer = new SegmentWriter(this.cluster.folder, this.#store, { id, key }, null)
    return await writer.append(this.#store.clusterRuns.rows(key, 0).slice(0, 1))
  }

  async send(id: string, head: Head): Promise<boolean> {
    const run = { head, phase: 'queued' } as const
    const isNew = await this.cluster.start(RUN_WORKFLOW, id, run satisfies RunState, { run })
    if (isNew) this.#mirror.stand(id, { phase: 'queued' })
    else await this.refresh(id)
    return isNew
  }

  async #hasRunner(): Promise<boolean> {
    if (Date.now() - this.#runners.at > RUNNERS_KNOWN_MS)
      this.#runners = { at: Date.now(), count: liveRunners(this.cluster.folder).then(({ length }) => length) }
    return (await this.#runners.count) > 0
  }

  async #copy(sighting: Sighting, accepts?: (start: EventOf<'run.started'>) => boolean): Promise<boolean> {
    const { cluster } = this
    const { id, phase } = sighting
    const isStuck = (phase === 'queued' || phase === 'running') && !(await this.#hasRunner())
    const note = isStuck ? noRunnerText(cluster.queue) : undefined
    const seen = isStuck ? { ...sighting, phase: 'queued' as const } : sighting
    const hasChanged = await copySighted(cluster, this.#mirror, seen, this.#workspace, { accepts, note })
    const row = phase === 'running' ? this.#store.runs.find(id) : undefined
    if (!row || row.ended !== null) return hasChanged
    const streams = await cluster.folder.readText(`${runFolder(id)}/streams`).catch(() => '{}')
    if (streams === JSON.stringify(this.#store.journals.readStreams(row.key))) return hasChanged
    this.#store.journals.writeStreams(row.key, JSON.parse(streams))
    return true
  }

  /** Brings one run up to date, or fetches it. True if anything has changed. */
  async refresh(id: string): Promise<boolean> {
    const sighting = await lookUp(this.cluster, id)
    if (sighting) return this.#copy(sighting)
    const row = this.#store.runs.find(id)
    const standing = row && standingOf(row)
    return (
      standing !== undefined && standing.phase !== 'unsent' && this.#mirror.stand(id, { ...standing, note: FORGOTTEN })
    )
  }

  /** Copies the runs that are open, and those that have ended since a moment. */
  async refreshAll(
    since: number,
    accepts: (start: EventOf<'run.started'>) => boolean,
    changed: () => void,
  ): Promise<void> {
    const { cluster } = this
    // An item matters here only while it may have a task.
    const closed = `WorkflowType = '${RUN_WORKFLOW}' AND ExecutionStatus != 'ContinuedAsNew' AND CloseTime > '${new Date(since).toISOString()}'`
    const query = `TaskQueue = '${cluster.queue}' AND WorkflowType IN ('${RUN_WORKFLOW}', '${ITEM_WORKFLOW}') AND (ExecutionStatus = 'Running' OR (${closed}))`
    const listed = await cluster.call(({ workflow }) => Array.fromAsync(workflow.list({ query })), 60_000)
    const unseen = new Set(this.#store.clusterRuns.open(this.#workspace).map(({ id }) => id))
    for (const found of listed.sort((a, b) => a.startTime.getTime() - b.startTime.getTime())) {
      const sighting = sightingOf(found)
      const row = this.#store.runs.find(sighting.id)
      unseen.delete(sighting.id)
      const standing = row && standingOf(row)
      if (row ? row.ended !== null : found.type === ITEM_WORKFLOW && sighting.phase !== 'waiting') continue
      // The list may be behind, so it is trusted only to say that nothing is new.
      const isKnown =
        row && standing?.phase === 'waiting' && !standing.note && sighting.phase === 'waiting' && !sighting.closed
      if (isKnown && this.#store.journals.length(row.key) === sighting.head.length) continue
      if (await this.#alone(sighting.id, row ? this.refresh(row.id) : this.#copy(sighting, accepts))) changed()
    }
    for (const id of unseen) if (await this.#alone(id, this.refresh(id))) changed()
  }

  /** A run that cannot be read, perhaps since its folder was removed, keeps no other from being copied. */
  async #alone(id: string, copying: Promise<boolean>): Promise<boolean> {
    try {
      return await copying
    } catch (error) {
      await this.cluster.check()
      const row = this.#store.runs.find(id)
      const standing = row && standingOf(row)
      return standing !== undefined && this.#mirror.stand(id, { ...standing, note: messageOf(error) })
    }
  }

  /** False if the task is no longer open. */
  async answer(id: string, signal: Extract<Signal, { type: 'answer' }>): Promise<boolean> {
    const { cluster } = this
    const { journals, runs, tasks } = this.#store
    const body = await cluster.folder.seal(signal, runFolder(id))
    for (;;) {
      await this.refresh(id)
      const task = tasks.get(signal.task)
      if (!task) return false
      // Only a runner can say whether this answer is the first.
      for (const giveUpAt = Date.now() + 5000; !(await this.#hasRunner()); await sleep(RUNNERS_KNOWN_MS / 2))
        if (Date.now() > giveUpAt) throw new Refusal(`The answer was not taken. ${noRunnerText(cluster.queue)}`)
      const answer: Answer = {
        task: task.id,
        body,
        deadline: task.deadline,
        seen: journals.length(present(runs.find(id)).key),
      }
      try {
        await cluster.call(({ workflow }) => workflow.getHandle(id).executeUpdate('answer', { args: [answer] }), 20_000)
        tasks.close(task.id)
        this.#mirror.stand(id, { ...standingOf(present(runs.find(id))), phase: 'queued' })
        return true
      } catch (error) {
        const rejection = rejectionOf(error)
        if (rejection === 'late') throw new Refusal('The deadline for this answer has passed.')
        if (rejection === 'gone') return false
        if (rejection !== 'behind')
          throw new Refusal(
            `${toFailure(error).message} The answer may or may not have arrived: if the task is still open, give it again.`,
          )
      }
    }
  }

  /** Temporal keeps a stop until a runner comes. A run that none has begun ends at once. */
  async stop(row: RunRow): Promise<void> {
    const { id } = row
    // Another process may be sending it just now. Whichever start comes first, the run gets its stop.
    if (standingOf(row)?.phase === 'unsent') {
      const run = { head: await this.write(row), phase: 'queued' } as const
      const stopped: RunState = { ...run, signals: [{ key: 1 }], lastSignal: 1 }
      await this.cluster.start(RUN_WORKFLOW, id, stopped, { run })
    }
    const sighting = await lookUp(this.cluster, id)
    if (!sighting) return this.#mirror.end(id)
    const handle = this.cluster.client.workflow.getHandle(id)
    const isUntouched = sighting.runner === undefined && !(await this.#hasRunner())
    await this.cluster
      .call<unknown>(() => (isUntouched ? handle.terminate('Stopped') : handle.signal('stop')))
      .catch((error: unknown) => rejectionOf(error) ?? Promise.reject(error))
    await this.refresh(id)
  }
}
