import { characterEntities } from 'character-entities'
import { type Cause, isWithoutEffect, Refusal, StepwellError, toFailure, withoutEffect } from '#shared/errors.ts'
import { TryLater } from '#shared/run/context.ts'
import { isObject, type Json, mapValues } from '#shared/value.ts'
import { noteSecret } from '../workspace/seen-secrets.ts'

export const HIDDEN = '[secret]'

/** Hiding a shorter one would spoil ordinary text, and show what it is by the gaps. */
const SHORTEST_SECRET = 8
/** An error is no data, so a shorter one is hidden there too, where it stands as a word of its own. */
const SHORTEST_IN_ERRORS = 4

/** Hides the secrets and tokens of one call or server, however a reply spells them. */
export class Mask {
  readonly #secrets = new Set<string>()
  readonly #short = new Set<string>()
  #pattern: RegExp | undefined

  constructor(secrets: Iterable<string> = []) {
    for (const secret of secrets) this.add(secret)
  }

  add(secret: string): void {
    // Headers lose the white space around a value, so it comes back without.
    const bare = secret.trim().length >= SHORTEST_SECRET ? secret.trim() : secret
    if (bare.length < SHORTEST_SECRET && bare.trim().length >= SHORTEST_IN_ERRORS) this.#short.add(bare.trim())
    if (bare.length < SHORTEST_SECRET || this.#secrets.has(bare)) return
    this.#secrets.add(bare)
    noteSecret(bare)
    this.#pattern = undefined
  }

  /** The scheme of `Bearer …` stays readable, unless what follows is too short to hide alone. */
  addHeader(value: string): void {
    const credential = value.replace(/^\w+ +/, '')
    this.add(credential.length >= SHORTEST_SECRET ? credential : value)
  }

  include(other: Mask): void {
    for (const secret of [...other.#secrets, ...other.#short]) this.add(secret)
  }

  /** Hide first and shorten afterwards: half a secret is not recognised. */
  text(text: string): string {
    if (this.#secrets.size === 0) return text
    this.#pattern ??= patternOf([...this.#secrets])
    return text.replace(this.#pattern, HIDDEN)
  }

  /** Keys are covered too, and a number that holds a secret becomes text. */
  json(value: Json): Json {
    if (this.#secrets.size === 0) return value
    if (typeof value === 'string') return this.text(value)
    if (Array.isArray(value)) return value.map((item) => this.json(item))
    if (isObject(value)) {
      return Object.fromEntries(Object.entries(value).map(([key, item]) => [this.text(key), this.json(item)]))
    }
    if (typeof value !== 'number') return value
    const digits = this.text(String(value))
    return digits.includes(HIDDEN) ? digits : value
  }

  /** A new error of the same kind, since a stack or a cause may hold a secret too. `Paused` comes back as it is. */
  error(error: unknown): unknown {
    if (typeof error === 'string') return new Error(this.text(error))
    if (!(error instanceof Error)) return error
    const hide = (said: string): string =>
      [...this.#short].reduce(
        (text, secret) => text.replace(new RegExp(`(?<![\\w[])${anySpellingOf(secret)}(?!\\w)`, 'g'), HIDDEN),
        this.text(said),
      )
    const failure = toFailure(error)
    const cause: Cause = Object.assign({}, failure, { details: mapValues<string, string>(failure.details, hide) })
    const message = hide(error.message)
    if (error instanceof Refusal) return withoutEffect(new Refusal(message, cause), isWithoutEffect(error))
    const masked =
      error instanceof TryLater ? new TryLater(message, error.afterMs, cause) : new StepwellError(message, cause)
    return withoutEffect(masked, isWithoutEffect(error))
  }
}

/** Runs a connector's work so that it fails only with a masked error, with `Paused`, or with the signal's reason. */
export async function withMaskedErrors<T>(
  { mask, signal }: { mask: Mask; signal: AbortSignal },
  work: () => Promise<T>,
): Promise<T> {
  signal.throwIfAborted()
  try {
    return await work()
  } catch (error) {
    signal.throwIfAborted()
    throw mask.error(error)
  }
}

function patternOf(secrets: string[]): RegExp {
  const spellings = [...new Set(secrets.flatMap((secret) => [secret, ...inBase64(secret)]))]
  // Longest first, so that a secret which begins with another is hidden whole.
  spellings.sort((a, b) => b.length - a.length)
  return new RegExp(spellings.map(anySpellingOf).join('|'), 'g')
}

function anySpellingOf(text: string): string {
  return text.replace(/[^a-zA-Z\d]/gu, anyEscapeOf)
}

let htmlNames: Map<string, string[]> | undefined

function htmlNamesOf(character: string): string[] {
  htmlNames ??= Map.groupBy(Object.keys(characterEntities), (name) => characterEntities[name] ?? '')
  return htmlNames.get(character) ?? []
}

/** Alone, and inside a longer text, where its letters depend on which of three bytes it starts at. */
function inBase64(secret: string): string[] {
  const bytes = Buffer.from(secret)
  const inside = [0, 1, 2].map((shift) =>
    Buffer.concat([Buffer.alloc(shift), bytes])
      .toString('base64')
      .slice(Math.ceil((shift * 4) / 3), Math.floor(((shift + bytes.length) * 4) / 3)),
  )
  return [bytes.toString('base64'), bytes.toString('base64url'), ...inside].flatMap((spelling) => [
    spelling,
    spelling.replaceAll('+', '-').replaceAll('/', '_'),
  ])
}

/** Encoders disagree on which characters to escape and on the case of hex digits, so each is matched in every form. */
function anyEscapeOf(character: string): string {
  const hex = (code: number, width: number): string => code.toString(16).padStart(width, '0')
  const eitherCase = (digits: string): string => digits.replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`)
  const units = (text: string): string[] => text.split('').map((unit) => hex(unit.charCodeAt(0), 4))
  const literal = (text: string): string => units(text).reduce((all, unit) => `${all}\\u${unit}`, '')
  const inJson = (text: string): string => JSON.stringify(text).slice(1, -1)
  const code = character.codePointAt(0) ?? 0
  const references = [`#0*${code}`, `#[xX]0*${eitherCase(hex(code, 1))}`, ...htmlNamesOf(character)]
  const forms = new Set([
    // In HTML, which may itself be escaped again, or be inside JSON.
    `(?:&|\\\\u0026)(?:amp;)?(?:${references.join('|')});`,
    // In an address, which may itself be in another's query.
    [...Buffer.from(character)].map((byte) => `%(?:25)?${eitherCase(hex(byte, 2))}`).join(''),
    units(character).reduce((all, unit) => `${all}\\\\u${eitherCase(unit)}`, ''),
    // Twice is JSON that an echo has put inside JSON.
    literal(inJson(inJson(character))),
    literal(character === '/' ? '\\/' : inJson(character)),
    literal(character === ' ' ? '+' : character),
    literal(character),
  ])
  return `(?:${[...forms].join('|')})`
}
