import { type FileRecord, filesOnlyInData, isFile } from '../files/record.ts'
import { fieldNameOf } from '../forms/form.ts'
import { isObject, isSame, jsonOf, own, toText, type Value } from '../value.ts'
import type { Detail, Task } from './events.ts'

// The window shows a file wherever a detail's text has its record.

export function filesDetail(label: string, files: readonly FileRecord[]): Detail[] {
  return files.length > 0 ? [{ label, text: files.map(toText).join('\n') }] : []
}

/** A step's input for a person, with the files that only its data has. */
export function inputDetails(input: Value): Detail[] {
  const { text } = input
  return [...(text === '' ? [] : [{ label: 'Input', text }]), ...filesDetail('Files', filesOnlyInData(input))]
}

/** A task's details, without the values of a record that its form opens with in fields of the same names. */
export function unrepeated({ details, form }: Pick<Task, 'details' | 'form'>): Detail[] {
  const fields = new Set(form.components.map(fieldNameOf))
  return details.flatMap((detail) => {
    const record = detail.format ? null : jsonOf(detail.text)
    const all = isObject(record) ? Object.entries(record) : []
    const rest = all.filter(([key, value]) => !fields.has(key) || !isSame(value, own(form.data ?? {}, key)))
    if (rest.length === all.length) return detail
    return rest.length > 0 ? { ...detail, text: toText(Object.fromEntries(rest)) } : []
  })
}

/** An approval with no field to fill in shows what is about to be sent or saved, and does so letter for letter. */
export function showsPairs({ kind, form }: Pick<Task, 'kind' | 'form'>): boolean {
  return kind === 'form' || form.components.some(fieldNameOf)
}

const MOST_PAIRS = 40

/** The names and values of a text that is a record of plain values, which a person reads better than JSON. */
export function pairsIn(text: string): { label: string; text: string }[] | undefined {
  const record = jsonOf(text)
  const entries = isObject(record) && !isFile(record) ? Object.entries(record) : []
  const isPlain = entries.every(([, value]) => value === null || typeof value !== 'object')
  if (entries.length === 0 || entries.length > MOST_PAIRS || !isPlain) return undefined
  return entries.map(([label, value]) => ({ label, text: toText(value ?? '') }))
}
