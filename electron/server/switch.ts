import type { ApiState } from '#shared/api/server.ts'
import { messageOf } from '#shared/errors.ts'
import type { UserSettings } from '#shared/settings.ts'
import type { Listening } from './port.ts'

/** Keeps a port open or closed, as the settings want it. */
export class PortSwitch {
  readonly #listen: (port: number) => Promise<Listening>
  #open: (Listening & { port: number }) | undefined
  #turn: Promise<ApiState> = Promise.resolve({ address: null, problem: null })

  constructor(listen: (port: number) => Promise<Listening>) {
    this.#listen = listen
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
    this.#open = { ...(await this.#listen(port)), port }
  }
}
