import { setImmediate } from 'node:timers/promises'
import { isObject } from '#shared/value.ts'

const ITEMS_AT_ONCE = 2000
const DEEPEST_LIST = 4

/** A message crosses in pieces, since copying 100,000 rows at one go would hold the main process up. */
export type Chunk = { path: string[]; json: string } | { rest: unknown }

/** Sent between chunks, by a job that has got further. */
export const PROGRESS = 'progress'

export async function sendInChunks(message: unknown, send: (chunk: Chunk) => Promise<void>): Promise<void> {
  const lists: { path: string[]; items: unknown[] }[] = []
  const withoutLongLists = (value: unknown, path: string[]): unknown => {
    if (Array.isArray(value) && value.length > ITEMS_AT_ONCE) {
      lists.push({ path, items: value })
      return []
    }
    if (!isObject(value) || ArrayBuffer.isView(value) || path.length === DEEPEST_LIST) return value
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withoutLongLists(item, [...path, key])]))
  }
  const rest = withoutLongLists(message, [])
  for (const { path, items } of lists) {
    for (let start = 0; start < items.length; start += ITEMS_AT_ONCE) {
      // For many small records, JSON is several times quicker than the channel's own copying.
      await send({ path, json: JSON.stringify(items.slice(start, start + ITEMS_AT_ONCE)) })
      await setImmediate()
    }
  }
  await send({ rest })
}

/** A listener for chunks, which calls `deliver` with each whole message. */
export function gatherChunks<Message>(deliver: (message: Message) => void): (chunk: Chunk) => void {
  const slices: { path: string[]; items: unknown[] }[] = []
  return (chunk) => {
    if ('json' in chunk) return void slices.push({ path: chunk.path, items: JSON.parse(chunk.json) })
    for (const { path, items } of slices.splice(0)) {
      const list = path.reduce((value, key) => (value as Record<string, unknown>)[key], chunk.rest) as unknown[]
      list.push(...items)
    }
    deliver(chunk.rest as Message)
  }
}
