import { type FileRecord, filesOnlyInData } from '../files/record.ts'
import { toText, type Value } from '../value.ts'
import type { Detail } from './events.ts'

// The window shows a file wherever a detail's text has its record.

export function filesDetail(label: string, files: readonly FileRecord[]): Detail[] {
  return files.length > 0 ? [{ label, text: files.map(toText).join('\n') }] : []
}

/** A step's input for a person, with the files that only its data has. */
export function inputDetails(input: Value): Detail[] {
  const { text } = input
  return [...(text === '' ? [] : [{ label: 'Input', text }]), ...filesDetail('Files', filesOnlyInData(input))]
}
