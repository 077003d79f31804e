import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { present } from '#shared/errors.ts'
import type { RunStart } from '#shared/run/events.ts'
import type { Signal as LocalSignal } from '../../store/journals.ts'
import type { Store } from '../../store/store.ts'
import { readSettings, workspaceMode } from '../../workspace/settings.ts'
import type { RunStorage } from '../execution/storage.ts'
import { CRASHES_TO_FAIL, crashText } from '../local/crashes.ts'
import type { Engine } from '../local/engine.ts'
import { type Cluster, rejectionOf } from './cluster.ts'
import { Commits } from './commits.ts'
import { copySighted, lookUp } from './copying.ts'
import { Items } from './items.ts'
import type { Holder, Locks } from './locks.ts'
import type { Mirror } from './mirror.ts'
import type { Claimed, DriveOrder, DriveResult, Epoch, Heard, Signal } from './protocol.ts'
import { forgetRefusals, mayFitAnother } from './refusals.ts'
import type { Registers } from './registers.ts'
import { clusterSaveLog } from './saves.ts'
import { runFolder } from './segments.ts'
import type { SharedState } from './shared-state.ts'
import type { Turns } from './turns.ts'

const LOOK_EVERY_MS = 50
const STREAMS_EVERY_MS = 250
const TRY_AGAIN_MS = 500
const APPROVALS = 'approvals'

/** What the service knows of the runner's copy of the workspace. */
export interface WorkspaceCopy {
  folder: string
  /** What it has otherwise than the run had when it started, each with the workflow that uses it. */
  differences(start: RunStart): { workflow: string; what: string }[]
  /** The rules that it gives such a run by itself. */
  rulesFor(start: RunStart): string[]
}

/** What all the runs of one runner share. `store` is the runner's own, and holds only the runs that it is driving. */
export interface RunnerParts {
  name: string
  /** When it started. Two may have one name. */
  since: number
  workspace: WorkspaceCopy
  cluster: Cluster
  store: Store
  engine: Engine
  mirror: Mirror
  registers: Registers
  locks: Locks
  state: SharedState
  /** By run: who may have it in `store`. */
  turns: Turns
  /** Fires when the runner should hand its runs over, and then when it can wait no longer. */
  leaving: AbortSignal
  gone: AbortSignal
}

/** One try of the activity `drive`: the ordinary engine has the run until it ends, waits or is handed back. */
export class Drive {
  readonly #parts: RunnerParts
  readonly #holder: Holder
  readonly #id: string
  readonly #epoch: Epoch
  readonly #losing = new AbortController()
  readonly #lost = this.#losing.signal

  constructor(parts: RunnerParts, holder: Holder) {
    this.#parts = parts
    this.#holder = holder
    this.#id = holder.run
    this.#epoch = { round: holder.round, attempt: holder.attempt }
  }

  /** Nothing more is done or committed here. */
  lose(cause: unknown): void {
    // The run's driver may be a later try's by now.
    if (this.#lost.aborted) return
    this.#losing.abort(cause)
    this.#parts.engine.driverOf(this.#id)?.release()
  }

  async run({ refusals }: DriveOrder): Promise<DriveResult> {
    const { cluster, store, mirror, workspace, name, state } = this.#parts
    const id = this.#id
    const giveUp = async (reason: string): Promise<DriveResult> => ({
      fault: await cluster.folder.seal(reason, runFolder(id)),
    })
    try {
      // Each further claim counts as a crash, so a runner whose store is away or full would use up the run's tries.
      if (this.#epoch.attempt > 1) await cluster.folder.write(`${runFolder(id)}/streams`, '{}', { isDurable: false })
      const claimed = await cluster.call(({ workflow }) =>
        workflow.getHandle(id).executeUpdate<Claimed, [Epoch, string]>('claim', { args: [this.#epoch, name] }),
      )
      if (claimed.crashes >= CRASHES_TO_FAIL) return await giveUp(crashText(claimed.crashes))
      await mirror.catchUp(id, claimed.head, workspace.folder)
      const row = present(store.runs.find(id))
      let { head } = claimed
      if (row.ended === null) {
        const start = store.clusterRuns.startOf(row.key)
        const isStopping = claimed.signals.some(({ task }) => task === undefined)
        const differences = isStopping ? [] : workspace.differences(start)
        if (differences.length > 0) {
          if (await mayFitAnother(cluster.folder, id, this.#parts)) return { refused: true }
          const what = differences.map((difference) => difference.what).join('; ')
          if (head.length === 1)
            return await giveUp(
              `The runner ${name} refused it, since its copy of the workspace differs: ${what}. Nothing was run. Bring the two copies in line, and run it again.`,
            )
        }
        if (refusals > 0 || differences.length > 0) await forgetRefusals(cluster.folder, id)
        if (start.reuses && !isStopping) {
          const earlier = await lookUp(cluster, start.reuses.run)
          if (!earlier)
            return await giveUp(`The cluster no longer has the run ${start.reuses.run}, which this one goes on from.`)
          // An item that was told to stop may not have yet, and a run that has ended may still hold its items.
          if (!earlier.closed) return { refused: true }
          await copySighted(cluster, mirror, earlier, workspace.folder)
        }
        head = await this.#drive(start, claimed, differences[0]?.workflow)
      }
      if (present(store.runs.find(id)).ended !== null) {
        await state.settle(id, this.#lost)
        await new Items(this.#parts, id).stopUnfinished()
        // Temporal forgets a run after a while, and a machine that was away for longer still has to learn how it ended.
        await cluster.folder.write(`${runFolder(id)}/ended`, JSON.stringify({ head, phase: 'ended', runner: name }))
        await cluster.folder.remove(`${runFolder(id)}/streams`)
      }
      return {}
    } finally {
      this.lose(new Error('The drive is over.'))
      mirror.forget(id)
      store.retention.removeRun(id)
    }
  }

  async #drive(start: RunStart, claimed: Claimed, changed: string | undefined): Promise<Claimed['head']> {
    const { cluster, store, engine, mirror, state, workspace, registers, leaving, gone } = this.#parts
    const [id, lost] = [this.#id, this.#lost]
    let fullness = 'short'
    await using commits = new Commits(cluster, store, id, this.#epoch, claimed.head, lost, {
      lost: (cause) => this.lose(cause),
      filled(given) {
        fullness = given
      },
    })
    if (claimed.head.length === 1) {
      if (start.reuses) store.files.share(`run ${start.reuses.run}`, `run ${id}`)
      const begins = await state.beginnings(start, lost)
      mirror.add(id, { type: 'run.released', at: Math.max(Date.now(), start.at), asStarted: false, begins })
    }
    // Under dont-ask nobody can say yes to anything here, so nobody's earlier yes counts either.
    const isStrict = workspaceMode(readSettings(), workspace.folder) === 'dont-ask'
    const approvals = new Set(isStrict ? [] : await registers.get<string[]>(APPROVALS, lost))
    const remembering: Promise<void>[] = []
    const approve = (approval: string): void => {
      approvals.add(approval)
      // It has not seen where a connection went before, so it must not vouch for it to the other runners.
      if (isStrict) return
      remembering.push(
        registers
          .change<string[]>(APPROVALS, (all = []) => [...new Set([...all, approval])], lost)
          .catch(() => undefined),
      )
    }
    const { key } = present(store.runs.find(id))
    const deliver = async (signals: Signal[]): Promise<void> => {
      for (const signal of signals) {
        const local: LocalSignal = signal.body ? await cluster.folder.unseal(signal.body) : { type: 'stop' }
        if (lost.aborted) return
        const remembers = local.type === 'answer' && !isStrict ? store.tasks.get(local.task)?.remembers : undefined
        if (remembers && local.type === 'answer' && local.values.action === remembers.action)
          approve(remembers.approval)
        store.journals.signal(key, local)
        const stored = store.journals.signals(key).at(-1)
        if (stored) commits.noteSignal(stored.key, signal)
        engine.driverOf(id)?.tick(true)
      }
    }
    await deliver(claimed.signals)
    lost.throwIfAborted()

    const own = workspace.rulesFor(start)
    store.clusterRuns.free(key)
    engine.claim(present(store.runs.find(id)), {
      crashes: claimed.crashes,
      changed,
      allow: start.rules.allow.filter((rule) => !isStrict || own.includes(rule)),
      storage: this.#storage(approvals, approve),
      agreed: () => commits.agreed(),
      // What fails on the runner's own disk is not the run's failure.
      broke: (error) => this.lose(error),
    })
    this.#listen(claimed.last, deliver).catch((error: unknown) => this.lose(error))

    let [isHandedBack, shown, shownAt] = [false, '{}', 0]
    for (let driver = engine.driverOf(id); driver; driver = engine.driverOf(id)) {
      isHandedBack ||= leaving.aborted || fullness !== 'short'
      if (gone.aborted || fullness === 'full') driver.release()
      else if (isHandedBack) driver.drain()
      void commits.agreed()
      const streams = Date.now() - shownAt < STREAMS_EVERY_MS ? shown : JSON.stringify(engine.streamsOf(key))
      if (streams !== shown) {
        ;[shown, shownAt] = [streams, Date.now()]
        await cluster.folder.write(`${runFolder(id)}/streams`, streams, { isDurable: false }).catch(() => undefined)
      }
      await Promise.race([driver.over, sleep(LOOK_EVERY_MS)])
    }
    await commits.agreed()
    await Promise.all(remembering)
    lost.throwIfAborted()
    return commits.head
  }

  async #listen(known: number, deliver: (signals: Signal[]) => Promise<void>): Promise<void> {
    // Most drives are over before anyone has anything to say, and a commit would have to wait for this.
    await sleep(LOOK_EVERY_MS, undefined, { signal: this.#lost })
    // A call that was cut off is taken up by its id. Ten that were left open would keep every commit out.
    for (let after = known, updateId = randomUUID(); ; ) {
      const heard = await this.#parts.cluster
        .until(this.#lost, ({ workflow }) =>
          workflow
            .getHandle(this.#id)
            .executeUpdate<Heard, [Epoch, number]>('listen', { args: [this.#epoch, after], updateId }),
        )
        .catch((error: unknown) => (rejectionOf(error) ? Promise.reject(error) : undefined))
      await deliver(heard?.signals ?? [])
      after = heard?.last ?? after
      if (heard) updateId = randomUUID()
      else await sleep(TRY_AGAIN_MS, undefined, { signal: this.#lost })
    }
  }

  #storage(approvals: Set<string>, approve: (approval: string) => void): Partial<RunStorage> {
    const { store, state, locks, workspace, name } = this.#parts
    const [run, lost, holder] = [this.#id, this.#lost, this.#holder]
    return {
      isApproved: (_, approval) => approvals.has(approval),
      approvalsOf: () => [...approvals],
      approve: (_, approval) => approve(approval),
      saveLog: clusterSaveLog(store.saves, workspace.folder, name, (lock, signal, work) =>
        locks.hold(lock, holder, signal, lost, work),
      ),
      items: new Items(this.#parts, run),
      shared: {
        async change({ workflow }, part, change, signal, work) {
          if (part.kind === 'items') await state.settleAbandoned(workflow, signal)
          return state.change(workflow, part, work, { signal, once: { run, name: change } })
        },
        alone: (lock, signal, work) => locks.hold(`alone ${lock}`, holder, signal, lost, work),
      },
    }
  }
}
