import type { ShownValue } from '#shared/api.ts'
import type { OpenTask } from '#shared/run/receipt.ts'
import type { Run } from '#shared/run/state.ts'
import { isObject, type Json, mapValues, toText, type Value } from '#shared/value.ts'
import { clipped, counted, excerpt } from '#shared/wording.ts'

// Values cut to what a pane can show. Copying gives the whole.

const LONGEST_TEXT = 100_000
const LONGEST_INNER_TEXT = 2000
const LONGEST_ITEM = 80
const MOST_ENTRIES = 1000
const MOST_VALUES = 20_000

export function previewData(data: Json): Json {
  let room = MOST_VALUES
  function cut(value: Json): Json {
    room -= 1
    if (typeof value === 'string') return clipped(value, LONGEST_INNER_TEXT)
    if (typeof value !== 'object' || value === null) return value
    if (room < 0) return '…'
    const size = Array.isArray(value) ? value.length : Object.keys(value).length
    const rest = size > MOST_ENTRIES ? `… and ${counted(size - MOST_ENTRIES, 'other')}` : undefined
    if (!isObject(value)) return [...value.slice(0, MOST_ENTRIES).map(cut), ...(rest ? [rest] : [])]
    return {
      ...mapValues(Object.fromEntries(Object.entries(value).slice(0, MOST_ENTRIES)), cut),
      ...(rest && { '…': rest }),
    }
  }
  return cut(data)
}

export function previewValue({ text, data }: Value): ShownValue {
  return { text: clipped(text, LONGEST_TEXT), length: text.length, data: previewData(data) }
}

/** A record is told by its values, as a row of a table is. */
export function previewItems({ nodes }: Run, path: string, index?: number): string[] {
  const step = nodes.get(path)
  const items = (step?.kind === 'step' && step.list?.values) || []
  return (index === undefined ? items : items.slice(index, index + 1)).map((item) => {
    const values = isObject(item) ? Object.values(item) : [item]
    const plain = values.filter((value) => typeof value !== 'object' && value !== '')
    return excerpt((plain.length > 0 ? plain : [item]).map(toText).join(' · '), LONGEST_ITEM)
  })
}

export function previewTask(task: OpenTask | undefined): OpenTask | null {
  const cut = (text: string): string =>
    text.length > LONGEST_TEXT
      ? `${clipped(text, LONGEST_TEXT)}\n… and ${counted(text.length - LONGEST_TEXT, 'more character')}`
      : text
  return task ? { ...task, details: task.details.map((detail) => ({ ...detail, text: cut(detail.text) })) } : null
}
