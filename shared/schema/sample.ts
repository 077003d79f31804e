import { isObject, type Json } from '../value.ts'
import { clipped } from '../wording.ts'
import { NULL, type Shape, UNKNOWN } from './shape.ts'

const MOST_ITEMS = 200
const MOST_FIELDS = 500
const MOST_DEPTH = 12
const LONGEST_EXAMPLE = 80

/** The shape of a value, with examples. It looks at no more than the start of a long list. */
export function shapeOfSample(value: Json): Shape {
  return shapeOfAll([value], MOST_DEPTH)
}

/** One shape for all the values that stand in one place, such as a column's. */
function shapeOfAll(values: Json[], room: number): Shape {
  const options = room === 0 ? [] : optionsAmong(values, room)
  const [only, another] = options
  // A null says nothing of what is there at other times.
  if (!only) return UNKNOWN
  if (values.includes(null)) return { kind: 'union', options: [...options, NULL] }
  return another ? { kind: 'union', options } : only
}

function optionsAmong(values: Json[], room: number): Shape[] {
  const options: Shape[] = []
  for (const kind of ['string', 'number', 'boolean'] as const) {
    const alike = values.filter((value) => typeof value === kind)
    const example = alike.find((value) => value !== '') ?? alike[0]
    if (example === undefined || typeof example === 'object') continue
    options.push({ kind, example: typeof example === 'string' ? clipped(example, LONGEST_EXAMPLE) : example })
  }
  const lists = values.filter((value) => Array.isArray(value))
  const items = lists.flatMap((list) => list.slice(0, MOST_ITEMS)).slice(0, MOST_ITEMS)
  if (lists.length > 0) options.push({ kind: 'list', item: shapeOfAll(items, room - 1) })
  const records = values.filter(isObject)
  if (records.length === 0) return options

  const keys = [...new Set(records.flatMap((record) => Object.keys(record).slice(0, MOST_FIELDS + 1)))]
  const fields = keys.slice(0, MOST_FIELDS).map((key) => {
    const column = records.map((record) => (Object.hasOwn(record, key) ? (record[key] ?? null) : null))
    return [key, shapeOfAll(column, room - 1)]
  })
  const isWhole = keys.length > 0 && keys.length <= MOST_FIELDS
  return [...options, { kind: 'record', fields: Object.fromEntries(fields), ...(!isWhole && { others: UNKNOWN }) }]
}
