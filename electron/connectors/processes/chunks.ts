import { setImmediate } from 'node:timers/promises'
import { CHARACTERS_AT_ONCE, ITEMS_AT_ONCE, slicesOf, textSlicesOf } from '#shared/slices.ts'
import { isObject, type Json } from '#shared/value.ts'
import { recordsFrom } from '../documents/names.ts'

const DEEPEST_LONG = 4
const MOST_SHARED = 10_000

type Long = string | unknown[]
/** Where a long value goes. `again` is its place among those of the message before. */
type Place = { path: string[]; again?: number }

/** Many small records cross several times quicker as JSON than as they are, and a table quicker still by its columns. */
type Slice = { text: string } | { json: string } | { keys: string[]; columns: Json[][] }

/** `of` is the number of the place that a slice belongs to. */
export type Chunk = { of: number; slice: Slice } | { rest: unknown; places: Place[] }

/** Sent between chunks, by a job that has got further. */
export const PROGRESS = 'progress'

function isLong(value: unknown): value is Long {
  return Array.isArray(value)
    ? value.length > ITEMS_AT_ONCE
    : typeof value === 'string' && value.length > CHARACTERS_AT_ONCE
}

const isCell = (value: unknown): value is Json => value === null || (typeof value !== 'object' && value !== undefined)

/** Undefined unless all are records with the same keys in the same order, and nothing nested. */
function asTable(items: unknown[]): Slice | undefined {
  const keys = isObject(items[0]) ? Object.keys(items[0]) : []
  const columns = keys.map((): Json[] => [])
  for (const item of items) {
    if (!isObject(item)) return undefined
    let place = 0
    for (const key in item) {
      const value = item[key]
      if (key !== keys[place] || !isCell(value)) return undefined
      columns[place++]?.push(value)
    }
    if (place === 0 || place < keys.length) return undefined
  }
  return { keys, columns }
}

function* sliced(long: Long): Generator<Slice> {
  if (typeof long === 'string') for (const text of textSlicesOf(long)) yield { text }
  else for (const items of slicesOf(long)) yield asTable(items) ?? { json: JSON.stringify(items) }
}

/** Dates and names repeat in a column, and one copy of each will do. It gives up once it has seen many that differ. */
function shared(cell: Json, seen: Map<string, string>): Json {
  if (typeof cell !== 'string' || seen.size >= MOST_SHARED) return cell
  if (!seen.has(cell)) seen.set(cell, cell)
  return seen.get(cell) ?? cell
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
  /** By column, the texts of the message that is coming in. */
  readonly #seen = new Map<string, Map<string, string>>()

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
      for (const slice of places[of]?.again === undefined ? sliced(long) : []) {
        await this.#post({ of, slice })
        await setImmediate()
      }
    }
    await this.#post({ rest, places })
  }

  /** Gives the message, once it is whole. */
  receive<Message>(chunk: Chunk): Message | undefined {
    if ('of' in chunk) {
      this.#slices[chunk.of] ??= []
      this.#slices[chunk.of]?.push(this.#partIn(chunk.slice))
      return undefined
    }
    const slices = this.#slices.splice(0)
    this.#seen.clear()
    this.#latest = chunk.places.map(({ path, again }, of) => {
      const long = again === undefined ? joined(slices[of] ?? []) : (this.#latest[again] as Long)
      const holder = path.slice(0, -1).reduce((value, key) => (value as Record<string, unknown>)[key], chunk.rest)
      Reflect.set(holder as object, path.at(-1) ?? '', long)
      return long
    })
    return chunk.rest as Message
  }

  #partIn(slice: Slice): Long {
    if ('text' in slice) return slice.text
    if ('json' in slice) return JSON.parse(slice.json)
    const columns = slice.keys.map((key, place) => {
      const seen = this.#seen.get(key) ?? new Map<string, string>()
      this.#seen.set(key, seen)
      return slice.columns[place]?.map((cell) => shared(cell, seen)) ?? []
    })
    return recordsFrom(slice.keys, columns)
  }

  /** Once the other end has gone. */
  forget(): void {
    this.#latest = []
    this.#slices = []
    this.#seen.clear()
  }
}

function joined(slices: Long[]): Long {
  return typeof slices[0] === 'string' ? slices.join('') : ([] as unknown[]).concat(...slices)
}
