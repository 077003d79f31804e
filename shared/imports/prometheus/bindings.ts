import { spell } from '../../expr/reads.ts'
import { isObject, type Json, type KeyPath, mapValues } from '../../value.ts'
import { excerpt } from '../../wording.ts'
import { celLiteral, celMap, filledIn, hasRun, keysIn, literalText, presenceOf, stepNamed } from '../expressions.ts'
import type { Entry } from '../source.ts'
import { type Inputs, startsWith } from './inputs.ts'
import { contextPath, isBinding, isLiteral, type Step, type Steps } from './steps.ts'

/** One entry of a step's `outputs`. */
interface Writing {
  step: Step
  to: KeyPath
  from: KeyPath
}

/** One place where a value may be. It is there if all the guards hold. */
interface Place {
  value: string
  guards: string[]
}

/** Who asks for a value. With no step it is the workflow's result, which comes after every step. */
interface Asking {
  step: Step | undefined
  at: Entry
  isOptional: boolean
}

/** A record that is put together from several places, or an expression. */
type Bound = string | Map<string, Bound>

const MOST_PLACES = 30

function expressionOf(bound: Bound): string {
  return typeof bound === 'string' ? bound : celMap(Array.from(bound, ([key, item]) => [key, expressionOf(item)]))
}

function templateOf(bound: Bound): Json {
  if (typeof bound === 'string') return filledIn(bound)
  return Object.fromEntries(Array.from(bound, ([key, item]) => [key, templateOf(item)]))
}

function literalValue(value: Json): Json {
  if (Array.isArray(value)) return value.map(literalValue)
  if (isObject(value)) return mapValues(value, literalValue)
  return typeof value === 'string' ? literalText(value) : value
}

/** The first of these places that has the value, or else null. */
function firstOf(places: Place[]): string {
  return places.reduceRight(
    (rest, { value, guards }) => (guards.length > 0 ? `${guards.join(' && ')} ? ${value} : ${rest}` : value),
    'null',
  )
}

/** A required value that is missing fails its step, so only an optional one is looked for key by key. */
function inResult(step: Step, path: KeyPath, isOptional: boolean): Place {
  const isUnwrapped = path[0] === 'result'
  const keys = isUnwrapped ? path.slice(1) : path
  const named = stepNamed(step.id)
  const base = isUnwrapped ? `resultOf(${named}, "result")` : keys.length > 0 ? `${named}.data` : `resultOf(${named})`
  return { value: spell([base, ...keys]), guards: isOptional ? presenceOf(base, keys) : [] }
}

function ifRun(step: Step, { value, guards }: Place): Place {
  return { value, guards: step.unless ? [hasRun(step.id), ...guards] : guards }
}

/** Turns bindings into templates. The context is not kept while a workflow runs: each read goes to its writer. */
export class Bindings {
  readonly #steps: Steps
  readonly #inputs: Inputs
  readonly #isSequential: boolean
  /** By the first key of their paths, the latest first. */
  readonly #writings: Map<unknown, Writing[]>
  /** The writings that touch each path that has been read. */
  readonly #touching = new Map<string, Writing[]>()

  constructor(steps: Steps, inputs: Inputs, isSequential: boolean) {
    this.#steps = steps
    this.#inputs = inputs
    this.#isSequential = isSequential
    const writings = steps.list
      .toSorted((a, b) => a.turn - b.turn)
      .flatMap((step) =>
        step.keys.outputs.items().map((output): Writing => {
          const { to_context, from } = output.keys('to_context', 'from')
          return { step, to: contextPath(to_context), from: from.given ? keysIn(from.word(), from) : ['result'] }
        }),
      )
    this.#writings = Map.groupBy(writings.reverse(), ({ to }) => to[0])
  }

  #input(path: KeyPath, isOptional: boolean): Bound {
    const parts = this.#inputs.holding(path) ? [] : this.#inputs.within(path)
    if (parts.length > 0)
      return this.#gathered(
        path,
        parts.map((part) => part.path),
        (inner) => this.#input(inner, true),
      )
    const input = this.#inputs.need(path, !isOptional)
    const [base, keys] = [spell(['inputs', input.name]), path.slice(input.path.length)]
    return firstOf([
      { value: spell([base, ...keys]), guards: isOptional || !input.isRequired ? presenceOf(base, keys) : [] },
    ])
  }

  /** A record with a key for each of the longer paths that begin with `path`. */
  #gathered(path: KeyPath, longer: KeyPath[], read: (inner: KeyPath) => Bound): Bound {
    const keys = new Set(longer.flatMap((inner) => inner[path.length] ?? []))
    return new Map(Array.from(keys, (key) => [String(key), read([...path, key])]))
  }

  /** The writings of a path, of what holds it or of what it holds, that are over when a step starts. */
  #writingsOf(path: KeyPath, { step: reader, at }: Asking): Writing[] {
    const all =
      this.#touching.get(path.join('.')) ??
      (this.#writings.get(path[0]) ?? []).filter(({ to }) => startsWith(path, to) || startsWith(to, path))
    this.#touching.set(path.join('.'), all)
    if (!reader) return all
    const over = all.filter(({ step }) =>
      this.#isSequential ? step.turn < reader.turn : this.#steps.leadsTo(step, reader),
    )
    const beside =
      over.length === 0 &&
      !this.#isSequential &&
      all.find(({ step }) => step !== reader && !this.#steps.leadsTo(reader, step))
    if (beside) {
      at.warn(
        `"${excerpt(beside.step.name)}" writes context.${path.join('.')}, but "${excerpt(reader.name)}" does not depend on it, and so does not see that.`,
      )
    }
    return over
  }

  #context(path: KeyPath, asking: Asking, { mayAddInput = true } = {}): Bound | undefined {
    const { step: reader, at, isOptional } = asking
    const writings = this.#writingsOf(path, asking)
    const [whole, asInput] = [writings.filter(({ to }) => to.length <= path.length), ['context', ...path]]
    if (whole.length === 0 && writings.length > 0) {
      const parts = [
        ...writings.map(({ to }) => to).reverse(),
        ...this.#inputs.within(asInput).map((input) => input.path.slice(1)),
      ]
      return this.#gathered(
        path,
        parts,
        (inner) => this.#context(inner, { ...asking, isOptional: true }, { mayAddInput: false }) ?? 'null',
      )
    }
    if (writings[0] && writings[0] !== whole[0])
      at.warn(
        `"${excerpt(writings[0].step.name)}" writes inside context.${path.join('.')}, which is not merged into what is read here.`,
      )

    const places: Place[] = []
    for (const { step, to, from } of whole) {
      if (places.length === MOST_PLACES)
        at.fail(`More than ${MOST_PLACES} steps that may be skipped write context.${path.join('.')}.`)
      reader?.reads.set(step, at)
      places.push(ifRun(step, inResult(step, [...from, ...path.slice(to.length)], isOptional)))
      if (places.at(-1)?.guards.length === 0) return firstOf(places)
    }
    const isGiven = this.#inputs.holding(asInput) !== undefined || this.#inputs.within(asInput).length > 0
    if (places.length === 0) return isGiven || mayAddInput ? this.#input(asInput, isOptional) : undefined
    return firstOf(isGiven ? [...places, { value: expressionOf(this.#input(asInput, true)), guards: [] }] : places)
  }

  #bound(binding: Entry, step: Step | undefined): Bound {
    const { from: at, optional } = binding.keys('from', 'optional')
    const isOptional = optional.flag()
    const [root, ...path] = keysIn(at.word(), at)
    if (path.length === 0 || !['input', 'context', 'step'].includes(String(root)))
      at.fail(
        `"${excerpt(at.word())}" needs to begin with "input.", "context." or "step.". For plain data with the key "from", use "literal".`,
      )
    if (root === 'input') return this.#input(path, isOptional)
    if (root === 'context') return this.#context(path, { step, at, isOptional }) ?? 'null'
    const read = this.#steps.at(at)
    const place = inResult(read.step, read.path, isOptional)
    return firstOf([isOptional || !step ? ifRun(read.step, place) : place])
  }

  #expression(entry: Entry, step: Step | undefined): string {
    if (isBinding(entry)) return expressionOf(this.#bound(entry, step))
    if (isLiteral(entry)) return celLiteral(entry.keys('literal').literal.value ?? null)
    if (isObject(entry.value)) return celMap(entry.pairs().map(([key, item]) => [key, this.#expression(item, step)]))
    if (!Array.isArray(entry.value)) return celLiteral(entry.value ?? null)
    return `[${entry
      .items()
      .map((item) => this.#expression(item, step))
      .join(', ')}]`
  }

  /** A parameter's value, or with no step the workflow's result. */
  value(entry: Entry, step?: Step): Json {
    if (isBinding(entry)) return templateOf(this.#bound(entry, step))
    if (isLiteral(entry)) return literalValue(entry.keys('literal').literal.value ?? null)
    if (isObject(entry.value))
      return Object.fromEntries(entry.pairs().map(([key, item]) => [key, this.value(item, step)]))
    if (!Array.isArray(entry.value)) return literalValue(entry.value ?? null)
    const hasGaps = entry.items().some((item) => isBinding(item) && item.at('optional').flag())
    if (hasGaps) return filledIn(`${this.#expression(entry, step)}.filter(each, each != null)`)
    return entry.items().map((item) => this.value(item, step))
  }

  /** For a binding that its skill cannot do without: if no step supplies the value, the user has to. */
  insistOn(binding: Entry, step: Step): void {
    const at = binding.at('from')
    const [root, ...path] = keysIn(at.word(), at)
    if (path.length === 0) return
    if (root === 'input') this.#inputs.insistOn(path)
    else if (root === 'context' && this.#writingsOf(path, { step, at, isOptional: false }).length === 0)
      this.#inputs.insistOn([root, ...path])
  }

  /** A step's whole result, or null if it was skipped. */
  resultOf(step: Step): string {
    return filledIn(firstOf([ifRun(step, inResult(step, [], false))]))
  }

  /** The context's artifacts, if a step writes them or they are an input. */
  artifactsFor(step: Step): Json | undefined {
    const bound = this.#context(['artifacts'], { step, at: step.keys.id, isOptional: true }, { mayAddInput: false })
    return bound && templateOf(bound)
  }

  /** The condition under which `when.not_in_context` skips a step. */
  skipIf(step: Step): string | undefined {
    const present = (bound: Bound): string =>
      typeof bound === 'string'
        ? `${bound.includes(' ? ') ? `(${bound})` : bound} != null`
        : Array.from(bound.values(), present).join(' || ')
    const bound = step.unless && this.#context(step.unless, { step, at: step.keys.when, isOptional: true })
    return bound && present(bound)
  }
}
