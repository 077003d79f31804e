import type { Cell, Plain } from './cells.ts'
import { tidy } from './number-formats.ts'

// The parts of a formula, and their values.

export class Unknown extends Error {}
/** Its message is the error that the cell shows. */
export class Fault extends Error {}

/** A list is the cells of a range. */
export type Result = Plain | Cell[]
/** A range has each `column`, from 0, with its empty cells in their places. Those after the sheet's end are left off. */
export type Term = (() => Result) & { column?(index: number): Cell[] | undefined }

export function unknown(): never {
  throw new Unknown()
}

export function contentOf({ value, error }: Cell): Plain {
  if (error) throw new Fault(error)
  return value === undefined ? unknown() : value
}

export function one(term: Term | undefined): Plain {
  const result = (term ?? unknown)()
  if (!Array.isArray(result)) return result
  return result.length === 1 && result[0] ? contentOf(result[0]) : unknown()
}

export function number(term: Term | undefined): number {
  const value = one(term)
  if (value === '') throw new Fault('#VALUE!')
  // What a text means as a number depends on the computer's language.
  return typeof value === 'string' ? unknown() : Number(value)
}

export function text(term: Term): string {
  const value = one(term)
  return typeof value === 'boolean' ? unknown() : String(typeof value === 'number' ? tidy(value) : (value ?? ''))
}
