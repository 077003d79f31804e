import type { Json, KeyPath } from '../../value.ts'
import type { Edit } from './edits.ts'

export const INCOMING_LIST = 'incoming.data'
export const WHOLE_ITEM = '{{ item }}'

/** Repeats a step over the rows that it gets, and has it keep each row's own columns. */
export function eachRowEdits(step: KeyPath, keep: Json = WHOLE_ITEM): Edit[] {
  const values = { for_each: INCOMING_LIST, keep }
  return Object.entries(values).map(([key, value]) => ({ type: 'set', path: [...step, key], value }))
}
