import type { TriggerListing } from '#shared/api/triggers.ts'
import { present, Refusal } from '#shared/errors.ts'
import { FILE_TOO_LARGE } from '#shared/flow/check/check.ts'
import { isWorkflowName, NAME_HELP } from '#shared/flow/file/name.ts'
import { LIMITS } from '#shared/limits.ts'
import { problemLine, readTriggerFile, type TriggerSource, timesOf, triggerPath } from '#shared/triggers/file.ts'
import { excerpt, suggestion } from '#shared/wording.ts'
import type { Engine } from '../../engine/local/engine.ts'
import type { Store } from '../../store/store.ts'
import type { TriggerId, TriggerRow } from '../../store/triggers.ts'
import type { TriggerEvent } from '../../triggers/context.ts'
import { triggerRuntimes } from '../../triggers/registry.ts'
import { refuseIfMissing } from '../../workspace/paths.ts'
import { loadTrigger, removeTrigger, triggerNames, writeTrigger } from '../../workspace/trigger-files.ts'
import type { Clusters } from '../cluster/clusters.ts'
import { clusterWorker } from '../cluster/switches.ts'
import { approvalOf, approveAgain, approveDigest, approveWrite, backlogPeriod, review } from './approval.ts'
import { triggerContext } from './context.ts'
import { earlierRun, Hooks, idsForKey } from './hooks.ts'
import { TriggerRefusal } from './intake.ts'
import { Launcher, triggerProblems } from './launching.ts'
import { triggerListing } from './listing.ts'
import { TriggerScheduler } from './scheduler.ts'

function existing(workspace: string, name: string): TriggerId {
  refuseIfMissing(workspace)
  const names = triggerNames(workspace)
  if (names.includes(name)) return { workspace, name }
  throw new TriggerRefusal('unknown', `There is no worker "${excerpt(name)}".${suggestion(name, names)}`)
}

/** A file that cannot be read has no kind, and the launcher refuses it with its problems. */
function requestEvent(name: string, source: TriggerSource | undefined, body: string): Pick<TriggerEvent, 'input'> {
  if (!source) return {}
  const runtime = triggerRuntimes[source.kind]
  if (source.hook)
    throw new TriggerRefusal(
      'not-a-webhook',
      `The worker ${name} has a secret of its own, and is called on the hooks port.`,
    )
  if ('receive' in runtime && runtime.receive) return runtime.receive(body, source.config)
  throw new TriggerRefusal('not-a-webhook', `The worker ${name} takes no webhook: its file has "${source.kind}".`)
}

/** A workspace's triggers: their files, and whether each is on. */
export class Triggers {
  readonly scheduler: TriggerScheduler
  readonly hooks: Hooks
  readonly #store: Store
  readonly #launcher: Launcher
  readonly #clusters: Clusters | undefined
  /** `row` is set for one that was on. */
  readonly #deleted = new Map<string, { bytes: Buffer; row: TriggerRow | undefined }>()

  /** With no `clusters` it is a runner's own, and switches a cluster's triggers as any other. */
  constructor(store: Store, engine: Engine, clusters?: Clusters) {
    this.#clusters = clusters
    this.#store = store
    this.#launcher = new Launcher(store, engine)
    this.scheduler = new TriggerScheduler(store, engine, this.#launcher)
    this.hooks = new Hooks(store, engine, this.#launcher, this.scheduler)
  }

  list(workspace: string, workflow?: string): TriggerListing[] {
    return triggerNames(workspace)
      .filter((name) => workflow === undefined || loadTrigger(workspace, name).workflow === workflow)
      .map((name) => triggerListing(this.#store, { workspace, name }))
  }

  /**
   * Starts one run with the body as its input, and gives its id once that would survive a power cut. The id is made
   * from the sender's `key`, if it gives one, so a retry finds its run for as long as that is kept.
   */
  async receiveWebhook(workspace: string, name: string, body: string, key?: string): Promise<string> {
    const ids = idsForKey(this.#store, { workspace, name }, key)
    const [id] = ids
    const earlier = (): string | undefined => earlierRun(this.#store, ids, body)?.id
    const known = earlier()
    if (known) return known

    const row = review(this.#store, existing(workspace, name))
    const event: TriggerEvent = {
      ...requestEvent(name, loadTrigger(workspace, name).source, body),
      // Nobody sends a request again once it is accepted.
      isDurable: true,
      // A retry may have come while this one was being prepared.
      claim: () => !earlier(),
    }
    const run = row && ((await this.#launcher.launch(row, event, id)) ?? earlier())
    if (run) return run
    const why =
      this.#store.triggers.find({ workspace, name })?.notice ?? `Switch it on with: stepwell worker on ${name}`
    throw new TriggerRefusal('off', `The worker ${name} is switched off. ${why}`)
  }

  /** Starts a schedule's run as its time would, with its input, rules and limits. Its times stay as they are. */
  async runNow(workspace: string, name: string): Promise<string> {
    const trigger = existing(workspace, name)
    const { source, isOnCluster } = loadTrigger(workspace, name)
    if (!source?.schedule || isOnCluster) throw new Refusal(`The worker ${name} has no schedule on this computer.`)
    const row = review(this.#store, trigger)
    const claim = (): boolean => this.#store.triggers.countRunning(trigger) === 0
    const run = row && (await this.#launcher.launch(row, { claim }))
    if (run) return run
    const why = review(this.#store, trigger) ? 'has a run that is still running' : 'is switched off'
    throw new Refusal(`The worker ${name} ${why}.`)
  }

  /** What a trigger which is off would run if it were switched on. */
  async backlog(workspace: string, name: string): Promise<string[]> {
    const trigger = existing(workspace, name)
    const row = review(this.#store, trigger) ? undefined : this.#store.triggers.find(trigger)
    const { source } = loadTrigger(workspace, name)
    if (!row || !source) return []
    const context = triggerContext(this.#store, trigger, source)
    return triggerRuntimes[source.kind].backlog?.(context, backlogPeriod(row)) ?? []
  }

  /** What has happened before starts nothing, but for its backlog. */
  async switchOn(workspace: string, name: string, skipsBacklog = false): Promise<void> {
    const { database, triggers } = this.#store
    const trigger = existing(workspace, name)
    const file = loadTrigger(workspace, name)
    const problems = triggerProblems(workspace, file)
    if (problems.length > 0) throw new Refusal(`${triggerPath(name)} cannot be switched on. ${problems.join(' ')}`)
    if (file.isOnCluster && this.#clusters) return this.#clusters.switchWorker(trigger, true)
    const source = present(file.source)
    const [runtime, context] = [triggerRuntimes[source.kind], triggerContext(this.#store, trigger, source)]
    runtime.prepare?.(context)
    const approved = approvalOf(trigger)
    if (review(this.#store, trigger)) return
    const commit = await runtime.skipExisting?.(context, async () =>
      skipsBacklog ? [] : this.backlog(workspace, name),
    )
    database.writeDurably(() => {
      if (review(this.#store, trigger)) return
      triggers.switchOn(trigger, approved, Date.now())
      commit?.()
    })
  }

  /** Those that are on stay on through what `write` changes. */
  approveWrite(workspace: string, write: () => void): void {
    approveWrite(this.#store, workspace, write)
  }

  /** Its runs that are under way go on. */
  switchOff(workspace: string, name: string): Promise<void> | undefined {
    const { database, triggers } = this.#store
    const row = triggers.find(existing(workspace, name))
    if (row) database.writeDurably(() => triggers.switchOff(row.key))
    return loadTrigger(workspace, name).isOnCluster
      ? this.#clusters?.switchWorker({ workspace, name }, false)
      : undefined
  }

  /** `base` is what the file held when the editing began, or null for a new trigger. One that is on stays on. */
  async save(workspace: string, name: string, text: string, base: string | null): Promise<void> {
    const { database, triggers } = this.#store
    if (base !== null) existing(workspace, name)
    else if (!isWorkflowName(name)) throw new Refusal(NAME_HELP)
    if (Buffer.byteLength(text) > LIMITS.fileBytes) throw new Refusal(FILE_TOO_LARGE)
    const { source, problems, isOnCluster } = readTriggerFile(text)
    if (!source || problems.length > 0) throw new Refusal(problems.map(problemLine).join(' '))
    const trigger = { workspace, name }
    if (isOnCluster ? review(this.#store, trigger) : clusterWorker(this.#store.appState, trigger))
      throw new Refusal(`Switch ${name} off before you move it ${isOnCluster ? 'to' : 'from'} the cluster.`)
    const before = loadTrigger(workspace, name).source
    const context = triggerContext(this.#store, { workspace, name }, source)
    const commit = await triggerRuntimes[source.kind].edited?.(
      context,
      before?.kind === source.kind ? before.config : undefined,
    )

    database.write(() => {
      if (base === null && triggerNames(workspace).some((other) => other.toLowerCase() === name))
        throw new Refusal(`There is already a worker called ${name}.`)
      if (base !== null && loadTrigger(workspace, name).text !== base)
        throw new Refusal(`${triggerPath(name)} has changed on disk since you began. Close this and open it again.`)
      const row = triggers.find({ workspace, name })
      if (row && base === null) triggers.forget(row.key)
      else if (row) {
        // A new time holds from now on, and does not reach back.
        if (timesOf(source) !== timesOf(before)) triggers.advance(row, Date.now())
        commit?.()
      }
      approveDigest(this.#store, workspace, triggerPath(name), text)
      writeTrigger(workspace, name, text)
      review(this.#store, { workspace, name })
    })
  }

  delete(workspace: string, name: string): void {
    if (clusterWorker(this.#store.appState, { workspace, name }))
      throw new Refusal(`Switch ${name} off first, or the cluster would go on running it.`)
    const { database, triggers } = this.#store
    database.write(() => {
      const row = review(this.#store, existing(workspace, name))
      if (row) triggers.switchOff(row.key)
      this.#store.deliveries.forget({ workspace, name })
      this.#deleted.set(`${workspace}/${name}`, { bytes: removeTrigger(workspace, name), row })
    })
  }

  /** Undoes a deletion. A trigger that was on is on again. */
  restore(workspace: string, name: string): void {
    const deleted = this.#deleted.get(`${workspace}/${name}`)
    if (!deleted) throw new Refusal(`${name} cannot be brought back, since it was not removed while the app was open.`)
    if (triggerNames(workspace).includes(name))
      throw new Refusal(`${name} cannot be brought back, since its name is in use.`)
    writeTrigger(workspace, name, deleted.bytes)
    if (deleted.row) approveAgain(this.#store, deleted.row)
    this.#deleted.delete(`${workspace}/${name}`)
  }
}
