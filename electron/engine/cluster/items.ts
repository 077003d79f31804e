import { setTimeout as sleep } from 'node:timers/promises'
import { ELSEWHERE } from '#shared/debug/traces.ts'
import { present, toFailure } from '#shared/errors.ts'
import { startRun } from '#shared/run/advance.ts'
import type { RunStart } from '#shared/run/events.ts'
import { readOn } from '#shared/run/log.ts'
import type { ItemResult, ItemRuns } from '../execution/storage.ts'
import { withSubject } from '../execution/subject.ts'
import { rejectionOf } from './cluster.ts'
import { copySighted, lookUp, type Sighting } from './copying.ts'
import type { RunnerParts } from './drive.ts'
import { ITEM_WORKFLOW, type RunState } from './protocol.ts'
import { SegmentWriter } from './segments.ts'

const LOOK_AGAIN_MS = 2000

/** The runs that one run's items are. This runner may be driving one of them, so each is touched only in its turn. */
export class Items implements ItemRuns {
  readonly #parts: RunnerParts
  readonly #parent: string

  constructor(parts: RunnerParts, parent: string) {
    this.#parts = parts
    this.#parent = parent
  }

  async run(start: RunStart, signal: AbortSignal): Promise<ItemResult | undefined> {
    const { cluster } = this.#parts
    const id = start.run
    const looking = new AbortController()
    const ending = AbortSignal.any([signal, looking.signal])
    let closed: Promise<unknown> | undefined
    try {
      for (;;) {
        signal.throwIfAborted()
        try {
          const sighting = await lookUp(cluster, id)
          if (sighting?.closed) return await this.#resultOf(sighting)
          if (sighting?.phase === 'waiting') return undefined
          if (!sighting) await this.#submit(start)
          closed ??= cluster
            .until(ending, ({ workflow }) => workflow.getHandle(id).result())
            .catch(() => sleep(LOOK_AGAIN_MS / 4))
        } catch (error) {
          if (toFailure(error).code !== 'cluster_unreachable') throw error
        }
        const hasClosed = await Promise.race([
          closed?.then(() => true) ?? sleep(LOOK_AGAIN_MS),
          sleep(LOOK_AGAIN_MS, false, { signal: ending }),
        ])
        if (hasClosed) closed = undefined
      }
    } finally {
      looking.abort()
    }
  }

  async #submit(given: RunStart): Promise<void> {
    const { cluster, store, turns } = this.#parts
    // The earlier one may have been called off before it was sent.
    const start = given.reuses && !(await lookUp(cluster, given.reuses.run)) ? { ...given, reuses: undefined } : given
    const id = start.run
    const head = await turns.take(id, async () => {
      try {
        const key = store.journals.create(startRun({ type: 'run.started', ...withSubject(start) }))
        const handed = JSON.stringify([start.input, start.inputs, start.trigger])
        for (const hash of store.files.hashesOf(`run ${this.#parent}`))
          if (handed.includes(hash)) store.files.hold(`run ${id}`, hash)
        await using writer = new SegmentWriter(cluster.folder, store, { id, key }, null)
        return await writer.append(store.clusterRuns.rows(key, 0))
      } finally {
        store.retention.removeRun(id)
      }
    })
    const run = { head, phase: 'queued' } as const
    await cluster.start(ITEM_WORKFLOW, id, run satisfies RunState, { run })
  }

  #resultOf(sighting: Sighting): Promise<ItemResult> {
    const { cluster, store, mirror, turns, workspace } = this.#parts
    const { id } = sighting
    return turns.take(id, async () => {
      try {
        await copySighted(cluster, mirror, sighting, workspace.folder)
        const { run, actions } = present(readOn(undefined, store.journals.read(present(store.runs.find(id)).key)))
        const outcome = present(run.root.outcome)
        const given = JSON.stringify(outcome.output)
        for (const hash of store.files.hashesOf(`run ${id}`))
          if (given.includes(hash)) store.files.hold(`run ${this.#parent}`, hash)
        return { outcome, usage: run.root.usage, actions: [...actions.all] }
      } finally {
        store.retention.removeRun(id)
      }
    })
  }

  stop(id: string): Promise<unknown> {
    return this.#signalStop(id).catch(() => undefined)
  }

  #signalStop(id: string): Promise<unknown> {
    return this.#parts.cluster
      .call(({ workflow }) => workflow.getHandle(id).signal('stop'))
      .catch((error: unknown) => rejectionOf(error) ?? Promise.reject(error))
  }

  /** Once the run has ended: those that were waiting had no job to stop them. If this fails, the next try does it. */
  async stopUnfinished(): Promise<void> {
    const { clusterRuns, runs } = this.#parts.store
    for (const id of clusterRuns.unansweredRecords(present(runs.find(this.#parent)).key, ELSEWHERE, 'call'))
      await this.#signalStop(id)
  }
}
