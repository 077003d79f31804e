import { takesFiles } from '../files/inputs.ts'
import { type Json, type JsonObject, parseJson, toText } from '../value.ts'
import { declaredShape, type Field, optionsOf, readInputs } from './fields.ts'

// A typed input as its control holds it: true or false for a switch, a list for check boxes, and otherwise text.

export type InputKind = 'text' | 'number' | 'date' | 'switch' | 'choice' | 'choices' | 'lines' | 'json' | 'files'

/** The fixed values to choose among, from `options` or from a type such as `"a" | "b"`. */
export function choicesOf(field: Field): Json[] {
  const shape = declaredShape(field)
  const literals =
    shape.kind === 'union' ? shape.options.flatMap((option) => (option.kind === 'literal' ? [option.value] : [])) : []
  return field.options?.length
    ? optionsOf(field)
    : shape.kind === 'union' && literals.length === shape.options.length
      ? literals
      : []
}

export function kindOf(field: Field): InputKind {
  const shape = declaredShape(field)
  if (takesFiles(field)) return 'files'
  if (choicesOf(field).length > 0) return shape.kind === 'list' ? 'choices' : 'choice'
  if (shape.kind === 'list') return shape.item.kind === 'string' ? 'lines' : 'json'
  const plain: Partial<Record<string, InputKind>> = {
    string: 'text',
    number: 'number',
    date: 'date',
    boolean: 'switch',
  }
  return plain[shape.kind] ?? 'json'
}

export function openingEntry(field: Field): Json {
  const [kind, value] = [kindOf(field), field.default]
  if (kind === 'switch') return value === true
  if (kind === 'choices') return Array.isArray(value) ? value : []
  if (value === undefined || kind === 'files') return ''
  if (kind === 'lines' && Array.isArray(value)) return value.join('\n')
  return kind === 'json' ? JSON.stringify(value, null, 2) : toText(value)
}

function numberIn(text: string): { value?: number; fault?: string } {
  if (/^[-+]?[1-9]\d{0,2},\d{3}$/.test(text))
    return { fault: `${text} could be two numbers. Write it with no comma, or with a point for decimals.` }
  const plain = text.replace(',', '.')
  return /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,2})?$/i.test(plain)
    ? { value: Number(plain) }
    : { fault: 'This needs a number, such as 12.5.' }
}

/** With neither a value nor a fault, the input is left out. */
export function valueOfEntry(field: Field, entry: Json): { value?: Json; fault?: string } {
  if (typeof entry !== 'string') return { value: entry }
  const [kind, text] = [kindOf(field), entry.trim()]
  if (text === '') return {}
  if (kind === 'number') return numberIn(text)
  if (kind === 'choice') return { value: choicesOf(field).find((choice) => toText(choice) === entry) }
  if (kind === 'lines')
    return {
      value: text
        .split('\n')
        .map((line) => line.trim())
        .filter(Boolean),
    }
  if (kind !== 'json') return { value: entry }
  try {
    return { value: parseJson(text) }
  } catch {
    // Plain words are a value too, where any will do.
    return declaredShape(field).kind === 'unknown' && !/^[[{"]/.test(text)
      ? { value: entry }
      : { fault: `This needs JSON of the type ${field.type}.` }
  }
}

/** What was typed for an input is not kept for another type of the same name. */
export function entryKey({ name, type }: Field): string {
  return `${name}: ${type}`
}

export function entryIn(entries: JsonObject, field: Field): Json {
  return entries[entryKey(field)] ?? openingEntry(field)
}

/** The inputs that the controls hold, and what is wrong with them, by name. */
export function readEntries(
  fields: readonly Field[],
  entries: JsonObject,
): { inputs: JsonObject; faults: Map<string, string> } {
  const read = fields.map((field) => ({ name: field.name, ...valueOfEntry(field, entryIn(entries, field)) }))
  const inputs = Object.fromEntries(read.flatMap(({ name, value }) => (value === undefined ? [] : [[name, value]])))
  const faults = new Map([
    ...readInputs(fields, inputs).faults,
    ...read.flatMap(({ name, fault }): [string, string][] => (fault ? [[name, fault]] : [])),
  ])
  return { inputs, faults }
}
