import { Refusal } from '../errors.ts'
import { spell } from '../expr/reads.ts'
import type { Place } from '../flow/file/yaml.ts'
import { LIMITS } from '../limits.ts'
import { isObject, type Json, type KeyPath, own } from '../value.ts'
import { counted, described, excerpt, oneOf, suggestion } from '../wording.ts'

/** Why a source cannot be imported, and where in it. */
export class SourceFault extends Refusal {
  constructor(message: string, { line, column }: Place, path: KeyPath = []) {
    super(`Line ${line}, column ${column}${path.length > 0 ? ` (${pathText(path)})` : ''}: ${message}`)
  }
}

function pathText(path: KeyPath): string {
  return excerpt(spell(['', ...path]).replace(/^\./, ''), 120)
}

interface Origin {
  placeOf(path: KeyPath): Place
  warnings: string[]
  /** How many keys lead to the workflow itself, which its warnings leave out. */
  depth?: number
}

// These files are written for Python, whose YAML reads yes and no as true and false.
const FLAGS = { true: true, yes: true, on: true, false: false, no: false, off: false }

/** A value of a source file that knows its place, so that whatever is wrong with it can name that place. */
export class Entry {
  /** Undefined if its key is not there. */
  readonly value: Json | undefined
  readonly #path: KeyPath
  readonly #origin: Origin

  constructor(value: Json | undefined, origin: Origin, path: KeyPath = []) {
    this.value = value
    this.#origin = origin
    this.#path = path
  }

  /** The same entry with a list of warnings of its own, for one workflow among several. */
  apart(): Entry {
    return new Entry(
      this.value,
      { ...this.#origin, warnings: [...this.#origin.warnings], depth: this.#path.length },
      this.#path,
    )
  }

  get warnings(): string[] {
    return [...new Set(this.#origin.warnings)]
  }

  /** This entry, unless it is left out or empty. */
  get given(): Entry | undefined {
    return this.value === undefined || this.value === null || this.value === '' ? undefined : this
  }

  fail(message: string): never {
    throw new SourceFault(message, this.#origin.placeOf(this.#path), this.#path)
  }

  /** A warning has no line number, so that it stays true on a sticky note. */
  warn(message: string): void {
    const path = this.#path.slice(this.#origin.depth)
    this.#origin.warnings.push(path.length > 0 ? `${pathText(path)}: ${message}` : message)
  }

  #needs(what: string): never {
    if (this.value === undefined || this.value === null) this.fail(`This is missing. It needs ${what}.`)
    this.fail(`This needs ${what}, but is ${described(this.value)}.`)
  }

  at(key: string): Entry {
    if (this.given && !isObject(this.value)) this.#needs('keys with values')
    return new Entry(isObject(this.value) ? own(this.value, key) : undefined, this.#origin, [...this.#path, key])
  }

  pairs(): [string, Entry][] {
    if (this.given && !isObject(this.value)) this.#needs('keys with values')
    return Object.keys(this.given?.value ?? {}).map((key) => [key, this.at(key)])
  }

  /** The entries under these keys. Any other key is a warning. */
  keys<const K extends string>(...known: K[]): Record<K, Entry> {
    for (const [key, entry] of this.pairs()) {
      if (known.includes(key as K)) continue
      const hint = suggestion(key, known)
      entry.warn(`This key is unknown, and is left out.${hint.startsWith(' Did') ? hint : ''}`)
    }
    return Object.fromEntries(known.map((key) => [key, this.at(key)])) as Record<K, Entry>
  }

  items(): Entry[] {
    if (!this.given) return []
    if (!Array.isArray(this.value)) this.#needs('a list')
    return this.value.map((item, index) => new Entry(item, this.#origin, [...this.#path, index]))
  }

  /** The items of a list of steps. */
  steps(): Entry[] {
    const steps = this.items()
    if (steps.length === 0) this.fail('This needs a list of at least one step.')
    if (steps.length > LIMITS.steps) this.fail(`A workflow can have ${counted(LIMITS.steps, 'step')} at most.`)
    return steps
  }

  /** A number, true or false is read as its text. */
  text(): string {
    if (!this.given || typeof this.value === 'object' || String(this.value).trim() === '') this.#needs('text')
    return String(this.value)
  }

  /** A name or a path, without the spaces around it. */
  word(): string {
    return this.text().trim()
  }

  /** The name of something that is called, such as a function or a model. */
  name(): string {
    return /[{}\p{C}\p{Zl}\p{Zp}]/u.test(this.word())
      ? this.#needs('a name with no braces or line breaks')
      : this.word()
  }

  /** One of some words, in any letter case. */
  choice<const T extends string>(...words: T[]): T {
    const word = this.given && this.word().toLowerCase().replace(/\s+/g, ' ')
    return words.find((known) => known === word) ?? this.#needs(oneOf(words))
  }

  flag(): boolean {
    if (!this.given) return false
    const word = typeof this.value === 'object' ? '' : String(this.value).trim().toLowerCase()
    return own(FLAGS, word) ?? this.#needs('true or false')
  }

  number(what: string, fits: (value: number) => boolean): number {
    const value = typeof this.value === 'string' && this.value.trim() ? Number(this.value) : this.value
    return typeof value === 'number' && Number.isFinite(value) && fits(value) ? value : this.#needs(what)
  }
}

/** The steps that a source has named so far. */
export class Named<T> extends Map<string, T> {
  add(name: Entry, step: T): void {
    if (this.has(name.word()))
      name.fail(`An earlier step is called "${excerpt(name.word())}" too. Give each its own name.`)
    this.set(name.word(), step)
  }

  /** `all` names every step of the source, so that a later one is told from one that is not there. */
  earlier(name: string, reader: string, at: Entry, all: readonly string[]): T {
    const step = this.get(name)
    if (step !== undefined) return step
    const reads = `The step "${excerpt(reader)}" reads "${excerpt(name)}"`
    if (all.includes(name)) return at.fail(`${reads}, which has not run by then. A step can read only earlier ones.`)
    return at.fail(`${reads}, but there is no such step.${suggestion(name, [...this.keys()])}`)
  }
}
