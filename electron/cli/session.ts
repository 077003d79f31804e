import type { Command } from 'commander'
import { setAsideMessage } from '#shared/api/history.ts'
import { openService, type Service } from '../service/service.ts'
import { isFolder, workspaceAt } from '../workspace/paths.ts'
import { EXIT, say } from './output.ts'

/** What every command shares. The database is opened only for those that use it. */
export class Session {
  exitCode: number = EXIT.done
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
    if (isFolder(this.#program.opts().C ?? '.')) this.#recognise(this.#service)
    return this.#service
  }

  /** The workspace, once what is kept of it has followed it here. */
  get recognisedWorkspace(): string {
    void this.service
    return this.workspace
  }

  #recognise({ locator }: Service): void {
    const { workspace } = this
    locator.recognise(workspace)
    const origin = this.#program.args[0] === 'moved-from' ? undefined : locator.likelyOrigin(workspace)
    if (origin)
      say(
        `${origin} is missing. If this is that workspace, bring its runs and workers here with: stepwell moved-from "${origin}"`,
      )
  }

  /** Fetches a run from the workspace's cluster, if it is one of those. */
  find(run: string): Promise<void> {
    return this.service.clusters.find(this.workspace, run)
  }

  /** A colleague may have gone on from it already. */
  async findWithReruns(run: string): Promise<void> {
    const { clusters, runs } = this.service
    await this.find(run)
    if (clusters.standing(run)) await clusters.syncAll(runs.row(run).workspace)
  }

  async close(): Promise<void> {
    await this.#service?.close()
  }
}
