import { isObject, isSame, type Json } from '../value.ts'
import { itemOf, stepOf, stepsBefore } from './queries.ts'
import type { StepRun } from './state.ts'

// With `keep_going`, an item that fails gives only `{error}`. In a table that would not say which row it was.

function errorOf(row: Json): string | undefined {
  return isObject(row) && typeof row.error === 'string' && Object.keys(row).length === 1 ? row.error : undefined
}

/** Failures with one message take their items in turn, and only if all of them are there. */
function withItems(rows: Json[], reader: StepRun): Json[] {
  const places = Map.groupBy(rows.keys(), (place) => errorOf(rows[place] ?? null))
  places.delete(undefined)
  const filled = [...rows]
  for (const earlier of places.size > 0 ? stepsBefore(reader) : []) {
    const failed = earlier.list?.items.filter(({ phase }) => phase === 'failed') ?? []
    const values = failed.length > 0 ? withItems(earlier.list?.values ?? [], earlier) : []
    for (const [error = '', items] of Map.groupBy(failed, ({ failure }) => failure?.message)) {
      if (places.get(error)?.length !== items.length) continue
      for (const [turn, place] of places.get(error)?.entries() ?? []) {
        const item = values[items[turn]?.order ?? -1]
        filled[place] = isObject(item) ? { ...item, error } : { error }
      }
      places.delete(error)
    }
  }
  return filled
}

/** The rows that a step saves, with each failed item's own columns, and the error last. Undefined if none has failed. */
export function withFailedItems(content: Json, reader: StepRun): Json[] | undefined {
  const given = Array.isArray(content) ? content.flat() : [content]
  if (!given.every(isObject) || !given.some(errorOf)) return undefined
  const step = stepOf(reader)
  const isOwnItem = step !== reader && isSame(content, itemOf(reader))
  const rows = isOwnItem ? [withItems(step.list?.values ?? [], step)[reader.order] ?? null] : withItems(given, step)
  const records = [...rows.filter((_, place) => !errorOf(given[place] ?? null)), ...rows].filter(isObject)
  const columns = [...new Set(records.flatMap(Object.keys))].filter((key) => key !== 'error')
  // The first record decides the order of the columns.
  const [first, ...rest] = rows.filter(isObject)
  return [{ ...Object.fromEntries([...columns, 'error'].map((key) => [key, null])), ...first }, ...rest]
}
