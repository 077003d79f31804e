import { hash } from 'node:crypto'
import { present } from '#shared/errors.ts'
import { timestamp } from '#shared/moment.ts'
import { replay } from '#shared/run/advance.ts'
import type { RunStart } from '#shared/run/events.ts'
import type { Run } from '#shared/run/state.ts'
import type { StatePart } from '#shared/run/workflow-state.ts'
import { stepDefinitions } from '#shared/steps/registry.ts'
import type { Json, JsonObject } from '#shared/value.ts'
import { type StateCopy, withStateCopy } from '../../store/state-copies.ts'
import type { Store } from '../../store/store.ts'
import { settleClaims } from '../../store/workflow-state.ts'
import { copyAbandoned } from './abandoned.ts'
import type { Cluster } from './cluster.ts'
import { lookUp, type Sighting } from './copying.ts'
import type { Registers } from './registers.ts'
import { openScratchStore } from './scratch-store.ts'
import { runFolder } from './segments.ts'

/** A change is remembered for so long, and among so many, that a run which is taken over finds that it has been made. */
const [CHANGES_KEPT, CHANGES_KEPT_MS] = [1000, 3_600_000]

type Made = { id: string; run: string; at: number; result: Json }
type Kept = { copy: StateCopy; made: Made[] }
/** When the latest run that ended as done was started: of the workflow under "", and of each worker under its name. */
type Successes = Record<string, string>

const keptFile = (digest: string): string => `state/files/${digest}`

/** What workflows keep between runs, for a whole queue. Each change is the ordinary one, made on a copy in SQLite. */
export class SharedState {
  readonly #cluster: Cluster
  readonly #registers: Registers
  readonly #store: Store
  readonly #workspace: string

  constructor(cluster: Cluster, registers: Registers, store: Store, workspace: string) {
    this.#cluster = cluster
    this.#registers = registers
    this.#store = store
    this.#workspace = workspace
  }

  /** A change with an `id` is made once, however often it is asked for. */
  async change<T extends Json>(
    workflow: string,
    part: StatePart,
    work: () => T,
    { signal, once }: { signal?: AbortSignal; once?: { run: string; name: string } } = {},
  ): Promise<T> {
    const { database, files } = this.#store
    const { folder } = this.#cluster
    const id = once && hash('sha1', `${once.run} ${once.name}`, 'base64url')
    let result: T | undefined
    await this.#registers.change<Kept>(
      JSON.stringify(['state', workflow, part]),
      async (kept) => {
        const earlier = kept?.made.find((made) => made.id === id)
        result = earlier?.result as T | undefined
        if (earlier) return undefined
        for (const digest of kept?.copy.values.flatMap((value) => value.files) ?? [])
          await files.bring('upload', digest, () => folder.read(keptFile(digest)))
        const copy = withStateCopy(database, { workspace: this.#workspace, workflow }, kept?.copy, () => {
          result = work()
        })
        if (JSON.stringify(copy) === JSON.stringify(kept?.copy ?? { values: [], lists: [] })) return undefined
        for (const digest of copy.values.flatMap((value) => value.files)) {
          const file = files.pathOf(digest)
          if (file && !(await folder.has(keptFile(digest)))) await folder.write(keptFile(digest), { file })
        }
        const holders = new Set(copy.lists.flatMap(({ items }) => items.map(([, , holder]) => holder)))
        const made = [
          ...(kept?.made ?? []),
          ...(id ? [{ id, run: once.run, at: Date.now(), result: result ?? null }] : []),
        ]
        const isRecent = ({ at }: Made, place: number): boolean =>
          made.length - place <= CHANGES_KEPT || at > Date.now() - CHANGES_KEPT_MS
        // What a claim gave is large, and is needed for just as long as its run holds the items.
        return {
          copy,
          made: made.filter((one, place) =>
            part.kind === 'items' && hasPlaces(one) ? holders.has(one.run) : isRecent(one, place),
          ),
        }
      },
      signal,
    )
    return result as T
  }

  /** Settles the items of runs that were given up or ended from outside, and so could not do that themselves. */
  async settleAbandoned(workflow: string, signal: AbortSignal): Promise<void> {
    const part = { kind: 'items' } as const
    const kept = await this.#registers.get<Kept>(JSON.stringify(['state', workflow, part]), signal)
    const holders = new Set(kept?.copy.lists.flatMap(({ items }) => items.flatMap(([, , holder]) => holder ?? [])))
    for (const holder of holders) {
      const found = await this.#registers.patiently(signal, () => lookUp(this.#cluster, holder))
      if (found && !found.closed) continue
      // A store that is only away must not pass for one without the journal.
      await this.#registers.patiently(signal, () => this.#cluster.check())
      const hasJournal = await this.#cluster.folder.has(runFolder(holder))
      if (hasJournal && !(await this.#settleFromJournal(holder, found, signal))) continue
      // Of a run whose journal has gone, nothing is known to be dealt with.
      await this.change(
        workflow,
        part,
        () => this.#store.database.run('DELETE FROM state_items WHERE holder = ?', holder),
        { signal },
      )
    }
  }

  /** In a database of its own, since a drive here may have the same run in the runner's. False if it is too early. */
  async #settleFromJournal(id: string, found: Sighting | undefined, signal: AbortSignal): Promise<boolean> {
    const [cluster, workspace] = [this.#cluster, this.#workspace]
    const { store, remove } = openScratchStore()
    try {
      const done = await this.#registers.patiently(signal, () => copyAbandoned(cluster, store, workspace, id, found))
      if (done) await new SharedState(cluster, this.#registers, store, workspace).settle(id, signal, done)
      return done !== undefined
    } finally {
      remove()
    }
  }

  /** What a run has to know of earlier ones as it begins. */
  async beginnings(start: RunStart, signal: AbortSignal): Promise<Pick<RunStart, 'state' | 'facts'>> {
    // One that goes on from another has that one's.
    if (start.state) return { state: start.state, facts: start.facts }
    const { states } = this.#store
    const state: Record<string, JsonObject> = {}
    const read = Object.entries({ ...start.offered, ...start.workflows }).filter(([, workflow]) =>
      /\bstate\b/.test(JSON.stringify(workflow)),
    )
    for (const [name] of read) {
      const values = (): JsonObject => {
        states.giveFiles({ ...start, state })
        return states.valuesFor(start)?.[name] ?? {}
      }
      state[name] = await this.change(name, { kind: 'value' }, values, { signal })
    }
    if (start.itemOf) return { state, facts: start.facts }
    const successes = await this.#registers.get<Successes>(`successes ${start.workflow}`, signal)
    const facts = { ...start.facts, last_success: successes?.[start.forWorker ?? ''] ?? null }
    return { state, facts }
  }

  /** For a run that has ended. It may be called again after a crash. `doneElsewhere` has items that its journal lacks. */
  async settle(id: string, signal: AbortSignal, doneElsewhere: string[] = []): Promise<void> {
    const { database, journals, runs, clusterRuns } = this.#store
    const { key } = present(runs.find(id))
    const start = clusterRuns.startOf(key)
    function asItEnded(): Run {
      const run = replay(journals.read(key))
      for (const path of doneElsewhere) Object.assign(run.nodes.get(path) ?? {}, { phase: 'done' })
      return run
    }
    for (const [name, { nodes }] of Object.entries({ ...start.offered, ...start.workflows })) {
      if (!nodes.some(({ type }) => stepDefinitions[type].claimsItems)) continue
      const settled = (): null => settleClaims(database, key, asItEnded) ?? null
      await this.change(name, { kind: 'items' }, settled, { signal })
    }
    if (start.itemOf || !clusterRuns.isSuccess(key)) return
    const started = String(start.facts.started ?? timestamp(start.at))
    const note = (before: Successes = {}): Successes => {
      const later = ['', start.forWorker ?? ''].filter((name) => (before[name] ?? '') < started)
      return { ...before, ...Object.fromEntries(later.map((name) => [name, started])) }
    }
    await this.#registers.change(`successes ${start.workflow}`, note, signal)
  }
}

function hasPlaces({ result }: Made): boolean {
  return ((result as { places?: number[] } | null)?.places?.length ?? 0) > 0
}
