/** Work with one name takes turns within this process, in the order in which it came. */
export class Turns {
  readonly #last = new Map<string, Promise<unknown>>()

  isBusy(name: string): boolean {
    return this.#last.has(name)
  }

  take<T>(name: string, work: () => Promise<T>): Promise<T> {
    const turn = Promise.allSettled([this.#last.get(name)]).then(work)
    this.#last.set(name, turn)
    return turn.finally(() => this.#last.get(name) === turn && this.#last.delete(name))
  }
}
