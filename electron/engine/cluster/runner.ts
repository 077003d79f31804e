import { randomUUID } from 'node:crypto'
import fs from 'node:fs'
import tls from 'node:tls'
import type { Worker } from '@temporalio/worker'
import type { RunnerHealth } from '#shared/cluster.ts'
import { messageOf, present } from '#shared/errors.ts'
import manifest from '../../../package.json' with { type: 'json' }
import { Engine } from '../local/engine.ts'
import type { Cluster } from './cluster.ts'
import { Drive, type RunnerParts, type WorkspaceCopy } from './drive.ts'
import { REPORT_EVERY_MS, report } from './health.ts'
import { Locks } from './locks.ts'
import { Mirror } from './mirror.ts'
import type { DriveOrder, DriveResult } from './protocol.ts'
import { Registers } from './registers.ts'
import { openScratchStore } from './scratch-store.ts'
import { SharedState } from './shared-state.ts'
import { Turns } from './turns.ts'
import { loadWorkerPackage, WORKFLOW_BUNDLE } from './worker-package.ts'

const BEAT_MS = 1000
const MOST_WORKERS = 1000

export interface RunnerOptions {
  workspace: WorkspaceCopy
  name: string
  /** How many runs it takes at once. */
  slots: number
  /** How long it lets steps finish when it is asked to leave. */
  graceMs: number
  say(message: string): void
  /** Takes a turn at a worker, until it is `lost` or the runner is `leaving`. */
  watch(worker: string, lost: AbortSignal, leaving: AbortSignal): Promise<void>
}

export interface Runner {
  readonly parts: RunnerParts
  /** With `fault` while it cannot reach the server or the store. */
  health(): RunnerHealth & { fault?: string }
  /** Rejects if Temporal's worker gives up. */
  readonly ended: Promise<void>
  /** Takes no more runs, hands over those that it has, and resolves once it has ended. */
  leave(): Promise<void>
}

/** Serves a queue: its runs, and the workflows that keep their order. */
export async function startRunner(cluster: Cluster, options: RunnerOptions): Promise<Runner> {
  const { workspace, slots, graceMs, say, name } = options
  const { Context, NativeConnection, Worker } = loadWorkerPackage()
  const { address, namespace, queue, api_key: apiKey } = cluster.settings
  const roots = (): Buffer => Buffer.from(tls.getCACertificates('default').join('\n'))
  const connection = await NativeConnection.connect({
    address,
    apiKey,
    tls: cluster.settings.tls ? { serverRootCACertificate: roots() } : false,
  })

  const scratch = openScratchStore()
  const { store } = scratch
  const [leaving, gone, registers] = [new AbortController(), new AbortController(), new Registers(cluster)]
  const turns = new Turns()
  const parts: RunnerParts = {
    name,
    since: Date.now(),
    workspace,
    cluster,
    store,
    engine: new Engine(store),
    mirror: new Mirror(store, cluster.folder),
    registers,
    locks: new Locks(cluster, registers),
    state: new SharedState(cluster, registers, store, workspace.folder),
    turns,
    leaving: leaving.signal,
    gone: gone.signal,
  }

  const drives = new Map<string, Drive>()
  /** Does an activity's work, with a heartbeat. */
  async function held<T>(what: string, work: (context: ReturnType<typeof Context.current>) => Promise<T>): Promise<T> {
    const context = Context.current()
    const beat = setInterval(() => context.heartbeat(), BEAT_MS)
    try {
      return await work(context)
    } catch (error) {
      if (!context.cancellationSignal.aborted) say(`${what} goes back to the queue: ${messageOf(error)}`)
      // Temporal would keep the message, which may quote the run's data.
      throw new Error('The runner has lost it.')
    } finally {
      clearInterval(beat)
    }
  }
  const drive = (order: DriveOrder): Promise<DriveResult> =>
    held(`Run ${order.run}`, ({ info: { attempt, activityId: activity, workflowExecution }, cancelled }) => {
      const { run, round } = order
      const mine = new Drive(parts, { run, round, attempt, activity, execution: present(workflowExecution).runId })
      // After the server was away, the run may come back to a runner that has not noticed.
      drives.get(run)?.lose(new Error('It was given out again.'))
      drives.set(run, mine)
      cancelled.catch((cause: unknown) => mine.lose(cause))
      return turns.take(run, () => mine.run(order)).finally(() => drives.get(run) === mine && drives.delete(run))
    })
  const watch = (worker: string): Promise<void> =>
    held(`The worker ${worker}`, ({ cancellationSignal }) =>
      turns.take(`worker ${worker}`, () =>
        options.watch(worker, AbortSignal.any([cancellationSignal, gone.signal]), leaving.signal),
      ),
    )

  const common = { connection, namespace, identity: name, shutdownGraceTime: graceMs + 30_000 }
  const driving = (taskQueue: string, most = slots): Promise<Worker> =>
    Worker.create({
      ...common,
      taskQueue,
      activities: { drive, watch },
      maxConcurrentActivityTaskExecutions: most,
      maxHeartbeatThrottleInterval: BEAT_MS,
      maxConcurrentActivityTaskPolls: Math.min(slots, 4),
    })
  // Apart, since the runs that are being handed over need their workflows until the last commit.
  const ordering = await Worker.create({
    ...common,
    taskQueue: queue,
    workflowBundle: { code: fs.readFileSync(WORKFLOW_BUNDLE, 'utf8') },
    // A dead runner holds up the workflows that it had cached for this long.
    stickyQueueScheduleToStartTimeout: '1s',
    maxCachedWorkflows: 500,
  })
  const drivers = [
    await driving(`${queue}/runs`),
    await driving(`${queue}/items`),
    await driving(`${queue}/workers`, MOST_WORKERS),
  ]
  const [ordered, driven] = [ordering.run(), Promise.all(drivers.map((worker) => worker.run()))]

  const id = randomUUID()
  let fault: string | undefined
  const health = (): RunnerHealth => ({
    name,
    version: manifest.version,
    since: parts.since,
    running: drives.size,
    slots,
    isLeaving: leaving.signal.aborted,
  })
  async function look(): Promise<void> {
    const before = fault
    try {
      await cluster.check()
      await report(cluster.folder, id, health())
      fault = undefined
    } catch (error) {
      fault = messageOf(error)
    }
    if (Boolean(fault) !== Boolean(before)) say(fault ?? 'The cluster can be reached again.')
    if (drives.size === 0) scratch.tidy()
    // One that is never idle would fill its disk with the files of runs that have left.
    else Array.from(store.files.sweep())
  }
  let looking: Promise<void> | undefined = look()
  await looking
  const timer = setInterval(() => {
    looking = turns.isBusy('') ? looking : turns.take('', look)
  }, REPORT_EVERY_MS)

  return {
    parts,
    health: () => ({ ...health(), ...(fault && { fault }) }),
    ended: Promise.all([ordered, driven]).then(() => undefined),
    async leave() {
      leaving.abort()
      const late = setTimeout(() => gone.abort(), graceMs)
      // With the server away, a last commit would wait for ever.
      const hopeless = setTimeout(
        () => drives.forEach((one) => void one.lose(new Error('The runner has left.'))),
        graceMs + 3000,
      )
      for (const worker of drivers) worker.shutdown()
      await driven
      ordering.shutdown()
      for (const one of [late, hopeless, timer]) clearTimeout(one)
      await Promise.allSettled([ordered, looking])
      await Promise.allSettled([report(cluster.folder, id, undefined), parts.engine.close(), connection.close()])
      scratch.remove()
    },
  }
}
