import { setImmediate } from 'node:timers/promises'
import { CHARACTERS_AT_ONCE, ITEMS_AT_ONCE, slicesOf, textSlicesOf } from '#shared/slices.ts'
import { isObject } from '#shared/value.ts'

const DEEPEST_LONG = 4

type Long = string | unknown[]
/** Where a long value goes. `again` is its place among those of the message before. */
type Place = { path: string[]; again?: number }

/** `of` is the number of the place that a slice belongs to. */
export type Chunk = { of: number; json: string } | { of: number; text: string } | { rest: unknown; places: Place[] }

/** Sent between chunks, by a job that has got further. */
export const PROGRESS = 'progress'

function isLong(value: unknown): value is Long {
  return Array.isArray(value)
    ? value.length > ITEMS_AT_ONCE
    : typeof value === 'string' && value.length > CHARACTERS_AT_ONCE
}

function* chunksOf(long: Long, of: number): Generator<Chunk> {
  if (typeof long === 'string') for (const text of textSlicesOf(long)) yield { of, text }
  // For many small records, JSON is several times quicker than the channel's own copying.
  else for (const items of slicesOf(long)) yield { of, json: JSON.stringify(items) }
}

/**
 * One end of the way between two processes, which take turns to send. A message crosses in chunks, since copying
 * 100,000 rows at one go would hold the main process up.
 *
 * One step's rows are often the next one's input. So both ends keep the long lists and texts of the latest message, and
 * those do not cross again in the next. Neither end may change one in place.
 */
export class Channel {
  readonly #post: (chunk: Chunk) => Promise<void>
  #latest: Long[] = []
  #slices: Long[][] = []

  constructor(post: (chunk: Chunk) => Promise<void>) {
    this.#post = post
  }

  async send(message: object): Promise<void> {
    const [longs, places]: [Long[], Place[]] = [[], []]
    const withoutLongs = (value: unknown, path: string[]): unknown => {
      if (isLong(value)) {
        const again = this.#latest.indexOf(value)
        longs.push(value)
        places.push(again < 0 ? { path } : { path, again })
        return null
      }
      if (!isObject(value) || ArrayBuffer.isView(value) || path.length === DEEPEST_LONG) return value
      return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withoutLongs(item, [...path, key])]))
    }
    const rest = withoutLongs(message, [])
    this.#latest = longs
    for (const [of, long] of longs.entries()) {
      for (const chunk of places[of]?.again === undefined ? chunksOf(long, of) : []) {
        await this.#post(chunk)
        await setImmediate()
      }
    }
    await this.#post({ rest, places })
  }

  /** Gives the message, once it is whole. */
  receive<Message>(chunk: Chunk): Message | undefined {
    if ('of' in chunk) {
      this.#slices[chunk.of] ??= []
      this.#slices[chunk.of]?.push('text' in chunk ? chunk.text : JSON.parse(chunk.json))
      return undefined
    }
    const slices = this.#slices.splice(0)
    this.#latest = chunk.places.map(({ path, again }, of) => {
      const long = again === undefined ? joined(slices[of] ?? []) : (this.#latest[again] as Long)
      const holder = path.slice(0, -1).reduce((value, key) => (value as Record<string, unknown>)[key], chunk.rest)
      Reflect.set(holder as object, path.at(-1) ?? '', long)
      return long
    })
    return chunk.rest as Message
  }

  /** Once the other end has gone. */
  forget(): void {
    this.#latest = []
    this.#slices = []
  }
}

function joined(slices: Long[]): Long {
  return typeof slices[0] === 'string' ? slices.join('') : ([] as unknown[]).concat(...slices)
}
