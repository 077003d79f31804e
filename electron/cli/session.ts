import type { Command } from 'commander'
import { setAsideMessage } from '#shared/api/history.ts'
import { openService, type Service } from '../service/service.ts'
import { workspaceAt } from '../workspace/paths.ts'
import { say } from './output.ts'

/** What every command shares. The database is opened only for those that use it. */
export class Session {
  readonly #program: Command
  #service: Service | undefined

  constructor(program: Command) {
    this.#program = program
  }

  get workspace(): string {
    return workspaceAt(this.#program.opts().C ?? '.')
  }

  get wantsJson(): boolean {
    return this.#program.opts().json === true
  }

  get service(): Service {
    if (this.#service) return this.#service
    this.#service = openService()
    const { setAsideIn } = this.#service.history
    if (setAsideIn) say(setAsideMessage(setAsideIn))
    return this.#service
  }

  async close(): Promise<void> {
    await this.#service?.close()
  }
}
