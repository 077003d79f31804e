import { type Ancestry, ancestry } from '../../flow/graph/ancestry.ts'
import { isObject, type KeyPath } from '../../value.ts'
import { excerpt, suggestion } from '../../wording.ts'
import type { Draft } from '../draft.ts'
import { keysIn } from '../expressions.ts'
import { type Entry, Named } from '../source.ts'

// A template's steps, and the order that their dependencies put them in.

const STEP_KEYS = ['id', 'skill_id', 'depends_on', 'params', 'outputs', 'when', 'is_final'] as const

export interface Step {
  index: number
  name: string
  /** Its id among our steps. */
  id: string
  keys: Record<(typeof STEP_KEYS)[number], Entry>
  /** The context path whose presence skips it. */
  unless: KeyPath | undefined
  /** The steps that it names in `depends_on`, each with the place that names it. */
  awaits: Map<Step, Entry>
  /** The steps whose results it reads, likewise. */
  reads: Map<Step, Entry>
  /** Its turn when steps run one at a time. */
  turn: number
}

export function contextPath(entry: Entry): KeyPath {
  return keysIn(entry.word().replace(/^context\./, ''), entry)
}

/** A record with a key called `from` is plain data, unless it has nothing else or `from` looks like a path of ours. */
export function isBinding({ value }: Entry): boolean {
  if (!isObject(value) || !('from' in value)) return false
  const hasOnlyThat = Object.keys(value).every((key) => key === 'from' || key === 'optional')
  return typeof value.from === 'string' && (hasOnlyThat || /^\s*(input|context|step)\./.test(value.from))
}

export function isLiteral({ value }: Entry): boolean {
  return isObject(value) && 'literal' in value
}

function* bindingsIn(entry: Entry): Generator<Entry> {
  if (isBinding(entry)) yield entry.at('from')
  else if (Array.isArray(entry.value)) for (const item of entry.items()) yield* bindingsIn(item)
  else if (isObject(entry.value) && !isLiteral(entry)) for (const [, item] of entry.pairs()) yield* bindingsIn(item)
}

export class Steps {
  readonly list: Step[]
  readonly #named = new Named<Step>()
  readonly #order: Ancestry

  constructor(entries: Entry[], draft: Draft) {
    this.list = entries.map((entry, index) => {
      const keys = entry.keys(...STEP_KEYS)
      const [name, { not_in_context }] = [keys.id.word(), keys.when.keys('not_in_context')]
      const unless = not_in_context.given && contextPath(not_in_context)
      const step: Step = {
        index,
        name,
        id: draft.newId(name),
        keys,
        unless,
        awaits: new Map(),
        reads: new Map(),
        turn: 0,
      }
      this.#named.add(keys.id, step)
      return step
    })
    for (const step of this.list) {
      const { depends_on, params } = step.keys
      for (const name of typeof depends_on.given?.value === 'string' ? [depends_on] : depends_on.items())
        step.awaits.set(this.#named.get(name.word()) ?? this.#unknown(name.word(), name), name)
      for (const from of params.pairs().flatMap(([, param]) => [...bindingsIn(param)]))
        if (from.word().startsWith('step.')) step.reads.set(this.at(from).step, from)
    }
    this.#order = ancestry(this.list.map((step) => this.#before(step).map(({ index }) => index)))
    if (this.#order.cycle) this.#refuseCycle(this.#order.cycle.flatMap((index) => this.list[index] ?? []))
    this.#takeTurns()
  }

  #before({ awaits, reads }: Step): Step[] {
    return [...new Set([...awaits.keys(), ...reads.keys()])]
  }

  #unknown(name: string, at: Entry): never {
    return at.fail(`There is no step "${excerpt(name)}".${suggestion(name, [...this.#named.keys()])}`)
  }

  /** Each step of `cycle` waits for the one before it. A binding that closes it is the likelier mistake. */
  #refuseCycle(cycle: Step[]): void {
    const pairs = cycle.map((step, place) => ({ step, before: cycle.at(place - 1) ?? step }))
    for (const { step, before } of pairs) {
      if (step.awaits.has(before) || before.index < step.index) continue
      const reads = `The step "${excerpt(step.name)}" reads "${excerpt(before.name)}"`
      step.reads.get(before)?.fail(`${reads}, which cannot run before it, since that would make a cycle.`)
    }
    const round = excerpt([...cycle, ...cycle.slice(0, 1)].map(({ name }) => name).join(' → '), 300)
    for (const { step, before } of pairs.toSorted((a, b) => a.step.index - b.step.index))
      (step.awaits.get(before) ?? step.reads.get(before))?.fail(`These steps wait for each other in a cycle: ${round}.`)
  }

  /** Of the steps that are ready, the first in the list goes next. */
  #takeTurns(): void {
    const unmet = new Map(this.list.map((step) => [step, this.#before(step).length]))
    const links = this.list.flatMap((step) => this.#before(step).map((before) => ({ before, step })))
    const onward = Map.groupBy(links, ({ before }) => before)
    const ready = this.list.filter((step) => unmet.get(step) === 0)
    for (let turn = 0, step = ready.shift(); step; step = ready.shift()) {
      step.turn = turn++
      for (const { step: next } of onward.get(step) ?? []) {
        unmet.set(next, (unmet.get(next) ?? 0) - 1)
        if (unmet.get(next) === 0) ready.splice(ready.findLastIndex(({ index }) => index < next.index) + 1, 0, next)
      }
    }
  }

  /** The step that a path such as `step.look_up.result.size` names, and the rest of the path. An id may have dots. */
  at(from: Entry): { step: Step; path: KeyPath } {
    const [, ...keys] = keysIn(from.word(), from)
    for (let length = keys.length; length > 0; length -= 1) {
      const step = this.#named.get(keys.slice(0, length).join('.'))
      if (step) return { step, path: keys.slice(length) }
    }
    return this.#unknown(String(keys[0]), from)
  }

  leadsTo(earlier: Step, later: Step): boolean {
    return this.#order.leadsTo(earlier.index, later.index)
  }

  /** The steps to link to one: all that it awaits, and those that it reads unless another link sees to that. */
  linkedTo(step: Step): Step[] {
    const all = this.#before(step)
    return all.filter((before) => step.awaits.has(before) || !all.some((other) => this.leadsTo(before, other)))
  }
}
