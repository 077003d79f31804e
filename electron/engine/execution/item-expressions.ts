import { setImmediate as nextTurn } from 'node:timers/promises'
import { messageOf, Refusal } from '#shared/errors.ts'
import { compile, type Expression, evaluate as evaluateHere, follow, type Scope } from '#shared/expr/expression.ts'
import { template } from '#shared/expr/template.ts'
import type { Numbered, StepExpressions } from '#shared/run/context.ts'
import type { Json } from '#shared/value.ts'
import { evaluate, withinTime } from './expressions.ts'
import type { Job } from './job.ts'

const SLICE_MS = 20
const ITEMS_PER_LOOK = 256

/** A step's own expressions, worked out for each item of a list without holding the engine up. */
export class ItemExpressions implements StepExpressions {
  readonly #job: Job
  readonly #scope: Scope

  constructor(job: Job, scope: Scope) {
    this.#job = job
    this.#scope = scope
  }

  async evaluate(source: string): Promise<Json> {
    return evaluate(compile(source), this.#scope, this.#job)
  }

  evaluateEach(key: string, source: string, items: readonly Numbered[]): Promise<Json[]> {
    return this.#each(key, compile(source), items)
  }

  async fillEach(key: string, value: Json, items: readonly Numbered[]): Promise<Json[]> {
    const { expressions, fill } = template(value, 'typed')
    const columns: Json[][] = []
    for (const expression of expressions) columns.push(await this.#each(key, expression, items))
    return items.map((_, place) => fill(columns.map((column) => column[place] ?? null)))
  }

  async #each(key: string, expression: Expression, items: readonly Numbered[]): Promise<Json[]> {
    const { path, loops } = expression
    const scope = { ...this.#scope, ...(this.#scope.item !== undefined && { parent_item: this.#scope.item }) }
    const results: Json[] = []
    const nextScope = (): Scope => {
      scope.item = items[results.length]?.item
      scope.index = items[results.length]?.index
      return scope
    }
    const slice = (): void => {
      const until = performance.now() + SLICE_MS
      do {
        // A plain path needs no conversion of the item.
        const found = path?.[0] === 'item' && follow(path, nextScope())
        const isFound = found && found.value !== undefined && found.depth === path.length
        results.push(isFound ? (found.value ?? null) : evaluateHere(expression, nextScope()))
      } while (
        results.length < items.length &&
        ((!loops && results.length % ITEMS_PER_LOOK) || performance.now() < until)
      )
    }
    try {
      while (results.length < items.length) {
        if (!loops) slice()
        // The item that took too long moves to a thread.
        else if (!withinTime(slice) && results.length < items.length)
          results.push(await evaluate(expression, nextScope(), this.#job))
        if (results.length < items.length) await nextTurn(undefined, { signal: this.#job.signal })
      }
    } catch (error) {
      if (!(error instanceof Refusal)) throw error
      throw new Refusal(`"${key}" failed at item ${(items[results.length]?.index ?? 0) + 1}. ${messageOf(error)}`)
    }
    return results
  }
}
