import { isFileShape, type Shape } from '../../schema/shape.ts'
import type { Json, KeyPath } from '../../value.ts'
import type { Edit } from './edits.ts'

export const INCOMING_LIST = 'incoming.data'
export const WHOLE_ITEM = '{{ item }}'

/** Repeats a step over the rows that it gets, and has it keep each row's own columns. A file has none. */
export function eachRowEdits(step: KeyPath, rows: Shape, keep?: Json): Edit[] {
  const isOfFiles = rows.kind === 'list' && isFileShape(rows.item)
  const values = { for_each: INCOMING_LIST, ...(keep === undefined && !isOfFiles && { keep: WHOLE_ITEM }) }
  return Object.entries(values).map(([key, value]) => ({ type: 'set', path: [...step, key], value }))
}
