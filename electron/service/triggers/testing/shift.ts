import { onTestFinished } from 'vitest'
import type { WorkerListing, WorkerNotice } from '#shared/api/workers.ts'
import { present } from '#shared/errors.ts'
import type { ReceiptHead } from '#shared/run/receipt.ts'
import { workerPath } from '#shared/triggers/file.ts'
import { stopClock } from '../../../testing/clock.ts'
import { TestWorkspace } from '../../../testing/workspace.ts'
import { openService, type Service } from '../../service.ts'

export const ECHO = { nodes: [{ id: 'say', type: 'set', value: '{{ input }}' }] }

/** A workspace whose workers make their rounds only when they are told to, on a clock that stands still. */
export class Shift extends TestWorkspace {
  readonly clock = stopClock()
  readonly notices: WorkerNotice[] = []
  readonly #heard = new WeakSet<Service>()

  /** Writes a worker of the workflow `f`. */
  worker(front: string, body = '', name = 'job'): void {
    this.write(workerPath(name), `---\nworkflow: f\n${front}\n---\n${body}`)
  }

  async hire(front: string, body = '', name = 'job'): Promise<void> {
    this.worker(front, body, name)
    await this.service.workers.switchOn(this.folder, name)
  }

  setClock(time: string): void {
    this.clock.pass(Date.parse(time) - Date.now())
  }

  /** A second service on the same database, as when `serve` is up beside the app. */
  another(): Service {
    const service = openService()
    onTestFinished(() => service.close())
    return service
  }

  async round(service = this.service): Promise<void> {
    const { scheduler } = service.workers
    if (!this.#heard.has(service)) {
      scheduler.on('notice', (notice) => this.notices.push(notice))
      scheduler.on('fault', (error) => Promise.reject(error))
    }
    this.#heard.add(service)
    await scheduler.round()
  }

  /** A round at that time, and then the runs to their rest. */
  async roundAt(time: string): Promise<void> {
    this.setClock(time)
    await this.round()
    await this.finish()
  }

  async finish(): Promise<void> {
    for (const { run } of this.service.runs.running()) await this.rest(run)
  }

  /** Oldest first. */
  get runs(): ReceiptHead[] {
    return this.service.runs.heads(this.folder).reverse()
  }

  listed(name = 'job'): WorkerListing {
    return present(this.service.workers.list(this.folder).find((worker) => worker.name === name))
  }
}
