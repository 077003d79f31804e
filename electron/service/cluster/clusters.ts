import type { ClusterSettings, ClusterStanding, RunnerHealth } from '#shared/cluster.ts'
import { messageOf, present } from '#shared/errors.ts'
import type { RemoteRuns } from '../../engine/cluster/remote-runs.ts'
import type { ClusterWorkers } from '../../engine/cluster/workers.ts'
import type { Engine } from '../../engine/local/engine.ts'
import { standingOf } from '../../store/cluster-runs.ts'
import type { Signal } from '../../store/journals.ts'
import type { RunRow } from '../../store/runs.ts'
import type { Store } from '../../store/store.ts'
import type { TriggerId } from '../../store/triggers.ts'
import { clusterOf, readSettings } from '../../workspace/settings.ts'
import { loadTrigger } from '../../workspace/trigger-files.ts'
import { workflowNames } from '../../workspace/workflow-files.ts'
import { approvalOf } from '../triggers/approval.ts'
import { neededCluster, openCluster } from './settings.ts'
import { copyWorkers, watchedBy, workersForCluster } from './switches.ts'

/** A machine that has never looked gets the runs of so long ago. */
const FIRST_LOOK_MS = 30 * 86_400_000
/** Temporal's lists lag, and its clock is not ours. */
const OVERLAP_MS = 300_000

/** The clusters that this machine's workspaces use. Until one is asked for, nothing of Temporal's is loaded. */
export class Clusters {
  readonly #store: Store
  readonly #engine: Engine
  readonly #remotes = new Map<string, { settings: string; remote: Promise<RemoteRuns> }>()

  constructor(store: Store, engine: Engine) {
    this.#store = store
    this.#engine = engine
  }

  isSet(workspace: string): boolean {
    return clusterOf(readSettings(), workspace) !== undefined
  }

  /** Fails with the cause if the workspace's cluster cannot be used. */
  connect(workspace: string): Promise<RemoteRuns> {
    const settings = neededCluster(workspace)
    const known = this.#remotes.get(workspace)
    if (known?.settings === JSON.stringify(settings)) return known.remote
    this.#disconnect(workspace)
    const remote = openCluster(settings).then(async (cluster) => {
      const { RemoteRuns } = await import('../../engine/cluster/remote-runs.ts')
      return new RemoteRuns(cluster, this.#store, workspace)
    })
    this.#remotes.set(workspace, { settings: JSON.stringify(settings), remote })
    remote.catch(() => this.#remotes.get(workspace)?.remote === remote && this.#remotes.delete(workspace))
    return remote
  }

  /** As `connect`, also where that was done a while ago. */
  async check(workspace: string): Promise<void> {
    await (await this.connect(workspace)).cluster.check()
  }

  #disconnect(workspace: string): Promise<unknown> | undefined {
    const known = this.#remotes.get(workspace)
    this.#remotes.delete(workspace)
    return known?.remote.then(({ cluster }) => cluster.close()).catch(() => undefined)
  }

  /** Tries settings that may not be saved yet, and gives the runners that it finds. */
  async test(settings: ClusterSettings): Promise<RunnerHealth[]> {
    const cluster = await openCluster(settings)
    const { liveRunners } = await import('../../engine/cluster/health.ts')
    return liveRunners(cluster.folder).finally(() => cluster.close())
  }

  /** Undefined for a run that is not a cluster's. */
  standing(id: string): ClusterStanding | undefined {
    const row = this.#store.runs.find(id)
    return row && standingOf(row)
  }

  /** Sends what was stored for the cluster, the run itself or a stop, and then brings the copy up to date. */
  async sync(id: string): Promise<void> {
    const { runs, journals, clusterRuns } = this.#store
    const row = runs.find(id)
    const standing = row && standingOf(row)
    if (!row || !standing || row.ended !== null) return
    await this.#noting([row], async () => {
      const remote = await this.connect(row.workspace)
      const isStopped = journals.signals(row.key).length > 0
      if (standing.phase === 'unsent' && !isStopped) await remote.submit(row)
      if (isStopped) {
        await remote.stop(row)
        clusterRuns.dropSignals(row.key)
      }
      if ((await remote.refresh(id)) || isStopped || standing.phase === 'unsent') this.#engine.emit('progress')
    })
  }

  /** A failure is noted on those runs, and thrown. */
  async #noting(rows: RunRow[], work: () => Promise<void>): Promise<void> {
    try {
      await work()
    } catch (error) {
      const { runs, clusterRuns, database } = this.#store
      for (const row of database.isOpen ? rows.flatMap(({ id }) => runs.find(id) ?? []) : []) {
        const standing = { ...present(standingOf(row)), note: messageOf(error) }
        if (row.ended === null && clusterRuns.stand(row.key, standing)) this.#engine.emit('progress')
      }
      throw error
    }
  }

  /** Makes sure that a run is here and up to date, if the workspace's cluster has it. */
  async find(workspace: string, id: string): Promise<void> {
    if (this.#store.runs.find(id)) return this.sync(id)
    if (this.isSet(workspace)) await (await this.connect(workspace)).refresh(id)
  }

  /** Copies all of a workspace's runs that are open, or have ended since it last looked. */
  async syncAll(workspace: string): Promise<void> {
    const { appState, clusterRuns } = this.#store
    await this.#noting(clusterRuns.open(workspace), async () => {
      const remote = await this.connect(workspace)
      await this.syncWorkers(workspace)
      const { address, namespace, queue } = remote.cluster.settings
      const [name, now] = [`${address} ${namespace} ${queue} ${workspace}`, Date.now()]
      const looked = appState.get('clusterLooks')?.[name]
      // The cluster for all workspaces serves only one of them.
      const isOwn =
        readSettings().cluster === undefined ||
        JSON.stringify(readSettings().cluster) !== JSON.stringify(neededCluster(workspace))
      const names = workflowNames(workspace)
      await remote.refreshAll(
        looked === undefined ? now - FIRST_LOOK_MS : looked - OVERLAP_MS,
        (start) => isOwn || names.includes(start.workflow),
        () => this.#engine.emit('progress'),
      )
      if (now - (looked ?? 0) > OVERLAP_MS / 5)
        appState.set('clusterLooks', { ...appState.get('clusterLooks'), [name]: now })
    })
  }

  async #workers(workspace: string): Promise<ClusterWorkers> {
    const { ClusterWorkers } = await import('../../engine/cluster/workers.ts')
    return new ClusterWorkers((await this.connect(workspace)).cluster)
  }

  async syncWorkers(workspace: string): Promise<void> {
    if (workersForCluster(workspace).length === 0) return
    if (await copyWorkers(this.#store.appState, await this.#workers(workspace), workspace))
      this.#engine.emit('progress')
  }

  /** For the whole queue. On approves the worker as this machine's copy has it. */
  async switchWorker({ workspace, name }: TriggerId, isOn: boolean): Promise<void> {
    const workers = await this.#workers(workspace)
    const watched = watchedBy(loadTrigger(workspace, name).source)
    await (isOn ? workers.switchOn(name, approvalOf({ workspace, name }), watched) : workers.switchOff(name))
    await this.syncWorkers(workspace)
  }

  /** False if the task is no longer open. */
  async answer(row: RunRow, signal: Extract<Signal, { type: 'answer' }>): Promise<boolean> {
    const isTaken = await (await this.connect(row.workspace)).answer(row.id, signal)
    this.#engine.emit('progress')
    return isTaken
  }

  close(): Promise<unknown> {
    return Promise.all([...this.#remotes.keys()].map((workspace) => this.#disconnect(workspace)))
  }
}
