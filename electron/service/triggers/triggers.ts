import path from 'node:path'
import type { TriggerListing } from '#shared/api/triggers.ts'
import { Refusal } from '#shared/errors.ts'
import { FILE_TOO_LARGE } from '#shared/flow/check/check.ts'
import { isWorkflowName, NAME_HELP } from '#shared/flow/file/name.ts'
import { LIMITS } from '#shared/limits.ts'
import { problemLine, readTriggerFile, type TriggerSource, triggerPath } from '#shared/triggers/file.ts'
import { excerpt, suggestion } from '#shared/wording.ts'
import { idFrom } from '../../engine/execution/ids.ts'
import type { Engine } from '../../engine/local/engine.ts'
import type { Store } from '../../store/store.ts'
import type { TriggerId, TriggerRow } from '../../store/triggers.ts'
import type { SeenFile } from '../../store/watched-files.ts'
import { refuseIfMissing } from '../../workspace/paths.ts'
import { loadTrigger, removeTrigger, triggerNames, writeTrigger } from '../../workspace/trigger-files.ts'
import { approvalOf, approveAgain, approveDigest, approveWrite, review } from './approval.ts'
import { backlogOf } from '../../triggers/watch/file-changes.ts'
import { digestOfFile, looksTheSame, makeWatchedFolder, scanFiles } from '../../triggers/watch/file-scan.ts'
import { Launcher, triggerProblems } from './launching.ts'
import { triggerListing } from './listing.ts'
import { TriggerScheduler } from './scheduler.ts'

/** Why a trigger did not take a request. A workflow that cannot run is a plain Refusal. */
export class TriggerRefusal extends Refusal {
  readonly reason: 'unknown' | 'off' | 'not-a-webhook'

  constructor(reason: TriggerRefusal['reason'], message: string) {
    super(message)
    this.reason = reason
  }
}

function existing(workspace: string, name: string): TriggerId {
  refuseIfMissing(workspace)
  const names = triggerNames(workspace)
  if (names.includes(name)) return { workspace, name }
  throw new TriggerRefusal('unknown', `There is no worker "${excerpt(name)}".${suggestion(name, names)}`)
}

async function filesOf(workspace: string, source: TriggerSource | undefined): ReturnType<typeof scanFiles> {
  return source?.kind === 'watch' ? scanFiles(workspace, source.glob) : new Map()
}

function timesOf(source: TriggerSource | undefined): string | undefined {
  return source?.kind === 'schedule' ? `${source.schedule.reading} ${source.schedule.zone}` : undefined
}

/** A workspace's triggers: their files, and whether each is on. */
export class Triggers {
  readonly scheduler: TriggerScheduler
  readonly #store: Store
  readonly #launcher: Launcher
  /** `row` is set for one that was on. */
  readonly #deleted = new Map<string, { bytes: Buffer; row: TriggerRow | undefined }>()

  constructor(store: Store, engine: Engine) {
    this.#store = store
    this.#launcher = new Launcher(store, engine)
    this.scheduler = new TriggerScheduler(store, engine, this.#launcher)
  }

  list(workspace: string): TriggerListing[] {
    return triggerNames(workspace).map((name) => triggerListing(this.#store, { workspace, name }))
  }

  /**
   * Starts one run with the body as its input, and gives its id once that would survive a power cut. The id is made
   * from the sender's `key`, if it gives one, so a retry finds its run for as long as that is kept.
   */
  async receiveWebhook(workspace: string, name: string, body: string, key?: string): Promise<string> {
    const { workspaces, runs } = this.#store
    const ids =
      key === undefined ? [] : [workspace, ...workspaces.former(workspace)].map((place) => idFrom(place, name, key))
    const [id] = ids
    const earlier = (): string | undefined => {
      const run = ids.map((one) => runs.find(one)).find(Boolean)
      if (run && runs.head(run).input !== body) throw new Refusal('This Idempotency-Key came before with another body.')
      return run?.id
    }
    const known = earlier()
    if (known) return known

    const row = review(this.#store, existing(workspace, name))
    const { source } = loadTrigger(workspace, name)
    if (source && source.kind !== 'webhook')
      throw new TriggerRefusal('not-a-webhook', `The worker ${name} takes no webhook: its file has "${source.kind}".`)
    // A retry may have come while this one was being prepared.
    const run = row && ((await this.#launcher.launch(row, { input: body, id, claim: () => !earlier() })) ?? earlier())
    if (run) return run
    const why =
      this.#store.triggers.find({ workspace, name })?.notice ?? `Switch it on with: stepwell worker on ${name}`
    throw new TriggerRefusal('off', `The worker ${name} is switched off. ${why}`)
  }

  /** The files that a trigger which is off would run if it were switched on. */
  async backlog(workspace: string, name: string): Promise<string[]> {
    const trigger = existing(workspace, name)
    const row = review(this.#store, trigger) ? undefined : this.#store.triggers.find(trigger)
    const { source } = loadTrigger(workspace, name)
    return row && source?.kind === 'watch' ? backlogOf(this.#store, row, source.glob) : []
  }

  /** Times that have passed start nothing, nor do the files that are there already, but for its backlog. */
  async switchOn(workspace: string, name: string, skipsBacklog = false): Promise<void> {
    const { database, triggers, watched } = this.#store
    const trigger = existing(workspace, name)
    const file = loadTrigger(workspace, name)
    const problems = triggerProblems(workspace, file)
    if (problems.length > 0) throw new Refusal(`${triggerPath(name)} cannot be switched on. ${problems.join(' ')}`)
    if (file.source?.kind === 'watch') makeWatchedFolder(workspace, file.source.glob)
    const approved = approvalOf(trigger)
    if (review(this.#store, trigger)) return
    // First, so that a file which lands meanwhile is not passed over.
    const found = await filesOf(workspace, file.source)
    for (const place of skipsBacklog ? [] : await this.backlog(workspace, name)) found.delete(place)
    const row = triggers.find(trigger)
    const seen = row && watched.seen(row.key)
    const passedOver = new Map<string, SeenFile>()
    for (const [place, scanned] of found) {
      if (!looksTheSame(seen?.get(place), scanned))
        passedOver.set(place, { ...scanned, digest: await digestOfFile(path.join(workspace, place)) })
    }
    database.writeDurably(() => {
      if (review(this.#store, trigger)) return
      const key = triggers.switchOn(trigger, approved, Date.now())
      for (const [place, seenFile] of passedOver) watched.see(key, place, seenFile)
    })
  }

  /** Those that are on stay on through what `write` changes. */
  approveWrite(workspace: string, write: () => void): void {
    approveWrite(this.#store, workspace, write)
  }

  /** Its runs that are under way go on. */
  switchOff(workspace: string, name: string): void {
    const { database, triggers } = this.#store
    const row = triggers.find(existing(workspace, name))
    if (row) database.writeDurably(() => triggers.switchOff(row.key))
  }

  /** `base` is what the file held when the editing began, or null for a new trigger. One that is on stays on. */
  async save(workspace: string, name: string, text: string, base: string | null): Promise<void> {
    const { database, triggers, watched } = this.#store
    if (base !== null) existing(workspace, name)
    else if (!isWorkflowName(name)) throw new Refusal(NAME_HELP)
    if (Buffer.byteLength(text) > LIMITS.fileBytes) throw new Refusal(FILE_TOO_LARGE)
    const { source, problems } = readTriggerFile(text)
    if (problems.length > 0) throw new Refusal(problems.map(problemLine).join(' '))
    const before = loadTrigger(workspace, name).source
    const [watchedBefore, watchedNow] = [await filesOf(workspace, before), await filesOf(workspace, source)]

    database.write(() => {
      if (base === null && triggerNames(workspace).some((other) => other.toLowerCase() === name))
        throw new Refusal(`There is already a worker called ${name}.`)
      if (base !== null && loadTrigger(workspace, name).text !== base)
        throw new Refusal(`${triggerPath(name)} has changed on disk since you began. Close this and open it again.`)
      const row = triggers.find({ workspace, name })
      if (row && base === null) triggers.forget(row.key)
      else if (row) {
        // A new time or glob holds from now on, and does not reach back.
        if (timesOf(source) !== timesOf(before)) triggers.advance(row, Date.now())
        for (const [place, scanned] of watchedNow)
          if (!watchedBefore.has(place)) watched.see(row.key, place, { ...scanned, digest: null })
      }
      approveDigest(this.#store, workspace, triggerPath(name), text)
      writeTrigger(workspace, name, text)
      review(this.#store, { workspace, name })
    })
  }

  delete(workspace: string, name: string): void {
    const { database, triggers } = this.#store
    database.write(() => {
      const row = review(this.#store, existing(workspace, name))
      if (row) triggers.switchOff(row.key)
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
