import fs from 'node:fs'
import path from 'node:path'
import { onTestFinished } from 'vitest'
import { present } from '#shared/errors.ts'
import type { RunRequest } from '../../../service/runs/starting.ts'
import { openStore, type Store } from '../../../store/store.ts'
import { TestWorkspace } from '../../../testing/workspace.ts'
import { Engine } from '../../local/engine.ts'
import { Mirror } from '../mirror.ts'
import type { Head } from '../protocol.ts'
import { SegmentWriter } from '../segments.ts'
import { SharedFolder } from '../shared-folder.ts'

type Machine = { store: Store; mirror: Mirror }

/** A workspace and a cluster's store. The test hands the heads around, in Temporal's place. */
export class ServerlessSpace extends TestWorkspace {
  readonly shared = new SharedFolder(path.join(this.home, 'store'), undefined, 'shop')
  /** On the service's own database. */
  readonly app = this.machine(this.home)

  constructor(workflows: Record<string, string | object>) {
    super(workflows)
    fs.mkdirSync(this.shared.root)
    this.settings({ cluster: { address: '127.0.0.1:1', queue: 'shop', store: this.shared.root } })
  }

  machine(home = fs.mkdtempSync(path.join(this.home, 'machine-'))): Machine {
    const store = openStore(home)
    onTestFinished(() => store.close())
    return { store, mirror: new Mirror(store, this.shared) }
  }

  async submit(name: string, request: Partial<RunRequest> = {}): Promise<{ run: string; head: Head }> {
    const run = await this.start(name, { ...request, cluster: true })
    const { store } = this.app
    const { key } = present(store.runs.find(run))
    await using writer = new SegmentWriter(this.shared, store, { id: run, key }, null)
    return { run, head: await writer.append(store.clusterRuns.rows(key, 0)) }
  }

  /** Has a new runner go on from `head` until the run ends or waits, with the action for its first task. */
  async drive(run: string, head: Head, action?: string): Promise<Head> {
    const { store, mirror } = this.machine()
    await mirror.catchUp(run, head, this.folder)
    const { key } = present(store.runs.find(run))
    await using writer = new SegmentWriter(this.shared, store, { id: run, key }, head)
    const [task = ''] = store.clusterRuns.openTasks(key)
    if (action) store.journals.signal(key, { type: 'answer', task, values: { action }, asStarted: false })
    store.clusterRuns.free(key)
    const engine = new Engine(store)
    engine.claim(present(store.runs.find(run)))
    await engine.driverOf(run)?.over
    await engine.close()
    return await writer.append(store.clusterRuns.rows(key, head.length))
  }

  /** Runs it elsewhere, and copies it to the service's database. */
  async mirrored(name: string, request?: Partial<RunRequest>): Promise<string> {
    const { run, head } = await this.submit(name, request)
    await this.app.mirror.catchUp(run, await this.drive(run, head), this.folder)
    return run
  }
}
