import { onTestFinished } from 'vitest'
import type { TriggerListing, TriggerNotice } from '#shared/api/triggers.ts'
import { present } from '#shared/errors.ts'
import type { ReceiptHead } from '#shared/run/receipt.ts'
import { triggerPath } from '#shared/triggers/file.ts'
import { stopClock } from '../../../testing/clock.ts'
import { TestWorkspace } from '../../../testing/workspace.ts'
import { openService, type Service } from '../../service.ts'

export const ECHO = { nodes: [{ id: 'say', type: 'set', value: '{{ input }}' }] }

/** A workspace whose triggers make their ticks only when they are told to, on a clock that stands still. */
export class TriggerWorkspace extends TestWorkspace {
  readonly clock = stopClock()
  readonly notices: TriggerNotice[] = []
  readonly #heard = new WeakSet<Service>()

  /** Writes a trigger of the workflow `f`. */
  writeTrigger(front: string, body = '', name = 'job'): void {
    this.write(triggerPath(name), `---\nworkflow: f\n${front}\n---\n${body}`)
  }

  async enable(front: string, body = '', name = 'job'): Promise<void> {
    this.writeTrigger(front, body, name)
    await this.service.triggers.switchOn(this.folder, name)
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

  async tick(service = this.service): Promise<void> {
    const { scheduler } = service.triggers
    if (!this.#heard.has(service)) {
      scheduler.on('notice', (notice) => this.notices.push(notice))
      scheduler.on('fault', (error) => Promise.reject(error))
    }
    this.#heard.add(service)
    await scheduler.tick()
  }

  /** A tick at that time, and then the runs to their rest. */
  async tickAt(time: string): Promise<void> {
    this.setClock(time)
    await this.tick()
    await this.finish()
  }

  async finish(): Promise<void> {
    for (const { run } of this.service.runs.running()) await this.rest(run)
  }

  /** Oldest first. */
  get runs(): ReceiptHead[] {
    return this.service.runs.heads(this.folder).reverse()
  }

  listed(name = 'job'): TriggerListing {
    return present(this.service.triggers.list(this.folder).find((trigger) => trigger.name === name))
  }
}
