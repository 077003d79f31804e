import { contentOf } from '../content.ts'
import { isFile } from '../files/record.ts'
import { isObject, type Value } from '../value.ts'

export interface Amount {
  count: number
  of: 'row' | 'file' | 'item'
}

/** How much a value holds, if it is a list or a file. */
export function amountOf(value: Value): Amount | null {
  const content = contentOf(value)
  if (isFile(content)) return { count: 1, of: 'file' }
  if (!Array.isArray(content)) return null
  const of = content.length === 0 || !content.every(isObject) ? 'item' : content.every(isFile) ? 'file' : 'row'
  return { count: content.length, of }
}
