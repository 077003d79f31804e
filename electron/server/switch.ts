import type { ApiState } from '#shared/api/server.ts'
import { messageOf } from '#shared/errors.ts'
import type { UserSettings } from '#shared/settings.ts'
import type { Listening } from './listening.ts'
import type { ApiHost } from './requests.ts'

/** Keeps the HTTP API as the settings want it. Its code loads only once it is switched on. */
export class ApiSwitch {
  readonly #host: ApiHost
  #open: (Listening & { port: number }) | undefined
  #turn: Promise<ApiState> = Promise.resolve({ address: null, problem: null })

  constructor(host: ApiHost) {
    this.#host = host
  }

  /** Changes take turns. A port that was in use is tried again. */
  follow({ enabled, port }: UserSettings['api']): Promise<ApiState> {
    this.#turn = this.#turn
      .then(() => this.#moveTo(enabled ? port : undefined))
      .then(
        () => ({ address: this.#open?.address ?? null, problem: null }),
        (error) => ({ address: null, problem: messageOf(error) }),
      )
    return this.#turn
  }

  close(): void {
    void this.#open?.close()
  }

  async #moveTo(port: number | undefined): Promise<void> {
    if (this.#open?.port === port) return
    await this.#open?.close()
    this.#open = undefined
    if (port === undefined) return
    const { listen } = await import('./listening.ts')
    this.#open = { ...(await listen(this.#host, port)), port }
  }
}
