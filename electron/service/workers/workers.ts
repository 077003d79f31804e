import fs from 'node:fs'
import path from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import { withFrontValue } from '#shared/agents/editing.ts'
import type { WorkerListing } from '#shared/api/workers.ts'
import { Refusal } from '#shared/errors.ts'
import { FILE_TOO_LARGE } from '#shared/flow/check.ts'
import { isWorkflowName, NAME_HELP } from '#shared/flow/name.ts'
import { LIMITS } from '#shared/limits.ts'
import { excerpt, suggestion } from '#shared/wording.ts'
import { problemLine, readWorkerFile, type Trigger, workerPath } from '#shared/workers/file.ts'
import type { Engine } from '../../engine/engine.ts'
import type { Store } from '../../store/store.ts'
import type { WorkerId } from '../../store/workers.ts'
import { fileFault } from '../../workspace/files.ts'
import { fileInWorkspace } from '../../workspace/paths.ts'
import { loadWorker, workerNames } from '../../workspace/worker-files.ts'
import { approvalOf, compareWithApproved, review, vouchFor, workflowPath } from './approval.ts'
import { Duty } from './duty.ts'
import { lookAt } from './folder-watch.ts'
import { Launcher, workerProblems } from './launching.ts'
import { workerListing } from './listing.ts'

/** Why a worker did not take a request. A workflow that cannot run is a plain Refusal. */
export class WorkerRefusal extends Refusal {
  readonly reason: 'unknown' | 'off' | 'not-a-webhook'

  constructor(reason: WorkerRefusal['reason'], message: string) {
    super(message)
    this.reason = reason
  }
}

function existing(workspace: string, name: string): WorkerId {
  const names = workerNames(workspace)
  if (names.includes(name)) return { workspace, name }
  throw new WorkerRefusal('unknown', `There is no worker "${excerpt(name)}".${suggestion(name, names)}`)
}

async function filesOf(workspace: string, trigger: Trigger | undefined): ReturnType<typeof lookAt> {
  return trigger?.kind === 'watch' ? lookAt(workspace, trigger.glob) : new Map()
}

/** A workspace's workers: their files, and whether each is on. */
export class Workers {
  readonly duty: Duty
  readonly #store: Store
  readonly #launcher: Launcher

  constructor(store: Store, engine: Engine) {
    this.#store = store
    this.#launcher = new Launcher(store, engine)
    this.duty = new Duty(store, engine, this.#launcher)
  }

  list(workspace: string): WorkerListing[] {
    return workerNames(workspace).map((name) => workerListing(this.#store, { workspace, name }))
  }

  /** Starts one run with the body as its input, and gives its id once that would survive a power cut. */
  async receiveWebhook(workspace: string, name: string, body: string): Promise<string> {
    const row = review(this.#store, existing(workspace, name))
    const { trigger } = loadWorker(workspace, name)
    if (trigger && trigger.kind !== 'webhook')
      throw new WorkerRefusal('not-a-webhook', `The worker ${name} takes no webhook: its file has "${trigger.kind}".`)
    const run = row && (await this.#launcher.launch(row, { input: body }))
    if (run) return run
    const why = this.#store.workers.find({ workspace, name })?.notice ?? `Switch it on with: stepwell worker on ${name}`
    throw new WorkerRefusal('off', `The worker ${name} is switched off. ${why}`)
  }

  /** Times that have passed and files that are there already start nothing. */
  async switchOn(workspace: string, name: string): Promise<void> {
    const { database, workers, watched } = this.#store
    const worker = existing(workspace, name)
    const file = loadWorker(workspace, name)
    const problems = workerProblems(workspace, file)
    if (problems.length > 0) throw new Refusal(`${workerPath(name)} cannot be switched on. ${problems.join(' ')}`)
    const approved = approvalOf(worker)
    const files = await filesOf(workspace, file.trigger)
    database.writeDurably(() => {
      if (review(this.#store, worker)) return
      const key = workers.switchOn(worker, approved, Date.now())
      for (const [place, { version }] of files) watched.see(key, place, version)
    })
  }

  /** Its runs that are under way go on. */
  switchOff(workspace: string, name: string): void {
    const { database, workers } = this.#store
    const row = workers.find(existing(workspace, name))
    if (row) database.writeDurably(() => workers.switchOff(row.key))
  }

  /** `base` is what the file held when the editing began, or null for a new worker. One that is on stays on. */
  async save(workspace: string, name: string, text: string, base: string | null): Promise<void> {
    const { database, workers, watched } = this.#store
    if (base !== null) existing(workspace, name)
    else if (!isWorkflowName(name)) throw new Refusal(NAME_HELP)
    if (Buffer.byteLength(text) > LIMITS.fileBytes) throw new Refusal(FILE_TOO_LARGE)
    const { trigger, problems } = readWorkerFile(text)
    if (problems.length > 0) throw new Refusal(problems.map(problemLine).join(' '))
    const before = loadWorker(workspace, name).trigger
    const [watchedBefore, watchedNow] = [await filesOf(workspace, before), await filesOf(workspace, trigger)]

    database.write(() => {
      if (base === null && workerNames(workspace).some((other) => other.toLowerCase() === name))
        throw new Refusal(`There is already a worker called ${name}.`)
      if (base !== null && loadWorker(workspace, name).text !== base)
        throw new Refusal(`${workerPath(name)} has changed on disk since you began. Close this and open it again.`)
      const row = workers.find({ workspace, name })
      if (row && base === null) workers.forget(row.key)
      else if (row) {
        // A new time or glob holds from now on, and does not reach back.
        workers.advance(row, Date.now())
        for (const [place, { version }] of watchedNow)
          if (!watchedBefore.has(place)) watched.see(row.key, place, version)
      }
      this.#write(workspace, name, text)
    })
  }

  delete(workspace: string, name: string): void {
    const { database, workers } = this.#store
    const row = workers.find(existing(workspace, name))
    const file = path.join(workspace, workerPath(name))
    const folder = path.dirname(file)
    database.write(() => {
      if (row) workers.forget(row.key)
      fs.rmSync(file)
    })
    if (fs.lstatSync(folder).isDirectory() && fs.readdirSync(folder).length === 0) fs.rmdirSync(folder)
  }

  /** Keeps a workflow's workers on through a save in the app. Call it before the file is written. */
  expectWorkflow(workspace: string, name: string, text: string): void {
    vouchFor(this.#store, workspace, workflowPath(name), text)
  }

  /** Points a workflow's workers at its new name. Call it in a transaction, which keeps other processes from looking. */
  followRename(workspace: string, from: string, to: string, rename: () => void): void {
    const rewrites = workerNames(workspace).flatMap((name) => {
      const { workflow, text } = loadWorker(workspace, name)
      return workflow === from && text !== null ? { name, text: withFrontValue(text, ['workflow'], to) } : []
    })
    for (const { name, text } of rewrites) vouchFor(this.#store, workspace, workerPath(name), text)
    rename()
    for (const { name, text } of rewrites) writeWorker(workspace, name, text)
    this.#reviewAll(workspace)
  }

  /** After the app has deleted a workflow: its workers go off, each with a notice. */
  followDeletion(workspace: string): void {
    this.#reviewAll(workspace)
  }

  /** After a deletion is undone: the workers that it switched off are on again, unless something else has changed. */
  followRestoring(workspace: string, name: string): void {
    const { workers } = this.#store
    for (const row of workers.all(workspace)) {
      const found = row.notice?.startsWith(`/${name} was deleted`) ? compareWithApproved(row) : undefined
      if (found && 'approved' in found) workers.switchOn(row, found.approved, row.since)
    }
  }

  #reviewAll(workspace: string): void {
    for (const row of this.#store.workers.all(workspace)) review(this.#store, row)
  }

  #write(workspace: string, name: string, text: string): void {
    vouchFor(this.#store, workspace, workerPath(name), text)
    writeWorker(workspace, name, text)
    this.#reviewAll(workspace)
  }
}

/** Not async, so that it can be part of a transaction. */
function writeWorker(workspace: string, name: string, text: string): void {
  const { file } = fileInWorkspace(workspace, workerPath(name))
  try {
    fs.mkdirSync(path.dirname(file), { recursive: true })
    writeFileAtomic.sync(file, text)
  } catch (error) {
    throw new Refusal(`${workerPath(name)} cannot be written: ${fileFault(error)}.`)
  }
}
