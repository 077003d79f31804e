import { toName, unusedName } from '../flow/file/name.ts'
import { HOSTED_PROVIDERS } from '../providers.ts'
import type { Field } from '../schema/fields.ts'
import type { StepType } from '../steps/registry.ts'
import type { Json, JsonObject } from '../value.ts'
import { excerpt } from '../wording.ts'
import type { Entry } from './source.ts'

/** What an importer needs to know of the place that it imports to. */
export interface Surroundings {
  /** The model providers that are set up. */
  providers: readonly string[]
  /** The agent that skills are sent to, whatever the source says. */
  agent?: string
}

/** Keys that hold undefined are not written. */
export type Keys = Record<string, Json | Field[] | undefined>

/** A workflow in the making. */
export class Draft {
  /** The source's own name for it. */
  readonly id: string
  /** The top-level keys, but for steps and links. */
  top: Keys = {}
  /** Facts with no key in our format and no bearing on a run. They head the file as comments. */
  about: Record<string, string | undefined> = {}
  readonly nodes: JsonObject[] = []
  readonly edges: JsonObject[] = []
  readonly #ids = new Set<string>()
  readonly #copies = new Map<string, number>()

  constructor(id: string) {
    this.id = id
  }

  /** Takes the free step id that is nearest to a name. */
  newId(name: string): string {
    const base = /^[\w-]{1,90}$/.test(name) ? name : toName(name).replaceAll('-', '_') || 'step'
    const copy = (this.#copies.get(base) ?? 0) + 1
    const id = unusedName(copy === 1 ? base : `${base}_${copy}`, this.#ids, '_')
    this.#copies.set(base, copy)
    this.#ids.add(id)
    return id
  }

  add(id: string, type: StepType, settings: Keys = {}): string {
    this.nodes.push(defined({ id, type, title: titleFrom(id), ...settings }))
    return id
  }

  link(from: string, to: string, rest: Keys = {}): void {
    this.edges.push(defined({ from, to, ...rest }))
  }
}

export function defined(keys: Keys): JsonObject {
  return Object.fromEntries(Object.entries(keys).filter(([, value]) => value !== undefined)) as JsonObject
}

function wordsOf(name: string): string {
  return name.replace(/(\p{Ll}|\p{N})(\p{Lu})/gu, '$1 $2').replace(/(\p{Lu})(\p{Lu}\p{Ll})/gu, '$1 $2')
}

/** `doubleSum` and `double_sum` give `Double sum`. */
export function titleFrom(name: string): string {
  const words =
    wordsOf(name)
      .replace(/[\s._-]+/g, ' ')
      .trim() || name
  return words
    .replace(/(?<= )\p{Lu}(?=\p{Ll})/gu, (first) => first.toLowerCase())
    .replace(/^./u, (first) => first.toUpperCase())
}

/** `doubleSum` gives `double-sum`. It leaves room for a number, should the name be taken. */
export function nameFrom(id: string): string {
  return toName(toName(wordsOf(id)).slice(0, 58)) || 'imported'
}

/** The source's model if its provider is set up. Otherwise the step runs on the user's. */
export function modelOf(provider: Entry, model: Entry, { providers }: Surroundings): string | undefined {
  const name = model.given?.name()
  const maker = provider.given?.word() ?? HOSTED_PROVIDERS.find(({ modelNames }) => modelNames?.test(name ?? ''))?.type
  const said = maker?.toLowerCase()
  const ours = HOSTED_PROVIDERS.find(({ alias }) => alias && alias === said)?.type ?? said
  const known = providers.find((setUp) => setUp.toLowerCase() === ours)
  if (name && known) return `${known}/${name}`
  const instead = 'so the model in your Settings is used'
  if (name && maker)
    model.warn(`The provider "${excerpt(maker)}" is not set up, ${instead} in place of ${excerpt(name)}.`)
  else if (name) model.warn(`No provider is named for ${excerpt(name)}, ${instead}.`)
  else if (maker) provider.warn(`No model of "${excerpt(maker)}" is named, ${instead}.`)
  return undefined
}

/** One workflow of a source, not yet read. */
export interface Found {
  /** The source's name for it, as far as can be told. */
  id: string
  entry: Entry
  read(entry: Entry): Draft
}
