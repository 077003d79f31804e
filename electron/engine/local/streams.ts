import { progressKey, reasoningKey } from '#shared/run/model-calls.ts'

const KEPT_CHARACTERS = 20_000
const SHARE_EVERY_MS = 250

/** The text that a run's steps are writing now, by their paths. */
export class Streams {
  readonly #texts = new Map<string, string>()
  readonly #write: (streams: Record<string, string>) => void
  #hasChanged = false
  #sharedAt = 0

  constructor(write: (streams: Record<string, string>) => void) {
    this.#write = write
  }

  add(path: string, text: string): void {
    const whole = (this.#texts.get(path) ?? '') + text
    this.#texts.set(path, whole.length > 2 * KEPT_CHARACTERS ? `…${whole.slice(-KEPT_CHARACTERS)}` : whole)
    this.#hasChanged = true
  }

  end(path: string): void {
    if (this.#texts.size === 0) return
    for (const key of [path, reasoningKey(path), progressKey(path)])
      if (this.#texts.delete(key)) this.#hasChanged = true
  }

  current(): Record<string, string> {
    return Object.fromEntries(this.#texts)
  }

  /** Shows the text to other processes, a few times a second. */
  share(): void {
    if (!this.#hasChanged || Date.now() - this.#sharedAt < SHARE_EVERY_MS) return
    this.#sharedAt = Date.now()
    try {
      this.#write(this.current())
      this.#hasChanged = false
    } catch {
      // It is only for show, so a busy database is no reason to hold the run up.
    }
  }
}
