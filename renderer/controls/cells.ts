import { readChip } from '#shared/expr/chips.ts'
import { textOf } from '#shared/flow/canvas/model.ts'
import { readNumber } from '#shared/forms/numbers.ts'
import { plainNumber } from '#shared/plain-number.ts'
import { isObject, type Json, jsonOf } from '#shared/value.ts'
import type { TextCodec } from '../ui/typing.tsx'

// The values in a record's rows: what is typed into one, and its type.

/** `data` is one template alone, which keeps the type of what it gives. */
export type CellType = 'text' | 'number' | 'boolean' | 'null' | 'record' | 'list' | 'data'

/** As a spreadsheet reads a cell, except that no digit is ever lost: `007` and long codes stay text. */
function readCell(text: string): Json {
  if (text === 'true' || text === 'false') return text === 'true'
  const number = plainNumber(text)
  return number !== undefined && `${number}` === text.replace(/(\.\d*[1-9])0+$|\.0+$/, '$1') ? number : text
}

export const AS_CELL: TextCodec = { format: textOf, parse: readCell }
export const AS_TEXT_CELL: TextCodec = { format: textOf, parse: (text) => text }

/** Whether it is a text that would be something else if it were typed again, such as the text `7`. */
export function isKeptAsText(value: Json): boolean {
  return typeof value === 'string' && readCell(value) !== value
}

const CONVERSIONS = { double: 'number', string: 'text' } as const

/** The expression of a template that stands alone, without the conversion around a field. */
function loneIn(value: Json): { source: string; type: CellType } | undefined {
  const [, whole] = (typeof value === 'string' && /^\{\{((?:(?!\}\}).)+)\}\}$/s.exec(value)) || []
  if (whole === undefined) return undefined
  const [, name, inner = ''] = /^\s*(double|string)\((.*)\)\s*$/s.exec(whole) ?? []
  return name && readChip(inner)
    ? { source: inner, type: CONVERSIONS[name as keyof typeof CONVERSIONS] }
    : { source: whole.trim(), type: 'data' }
}

export function typeOfCell(value: Json): CellType {
  if (typeof value === 'string') return loneIn(value)?.type ?? 'text'
  if (typeof value === 'object') return value === null ? 'null' : Array.isArray(value) ? 'list' : 'record'
  return typeof value === 'number' ? 'number' : 'boolean'
}

export function holdsData(value: Json): boolean {
  return loneIn(value) !== undefined
}

/** The same value as another type, as far as it can be. `typed` is the text that its field shows. */
export function convertCell(value: Json, typed: string, wanted: CellType): Json {
  if (wanted === typeOfCell(value)) return value
  const lone = loneIn(value)
  const parsed = typeof value === 'string' ? (jsonOf(value) ?? value) : value
  const isBlank = value === '' || value === null
  switch (wanted) {
    case 'data':
      return lone ? `{{ ${lone.source} }}` : value
    case 'text':
      return lone ? `{{ string(${lone.source}) }}` : value === null ? '' : typed
    case 'number':
      return lone ? `{{ double(${lone.source}) }}` : (readNumber(typed) ?? 0)
    case 'boolean':
      return /^\s*(true|yes|1)\s*$/i.test(typed)
    case 'null':
      return null
    case 'list':
      return Array.isArray(parsed) ? parsed : isObject(value) ? Object.values(value) : isBlank ? [] : [value]
    case 'record':
      return isObject(parsed) ? parsed : isBlank ? {} : { name: value }
  }
}
