import { declaredShape, type Field } from '../schema/fields.ts'
import { type Json, type JsonObject, own, toText } from '../value.ts'
import { type FileRecord, filesIn } from './record.ts'
import { FILE } from './shape.ts'

/** Whether an input is of the type `file` or `file[]`. */
export function takesFiles(field: Field): 'one' | 'many' | undefined {
  const shape = declaredShape(field)
  return shape === FILE ? 'one' : shape.kind === 'list' && shape.item === FILE ? 'many' : undefined
}

export function filesInInputs(fields: readonly Field[], inputs: JsonObject): FileRecord[] {
  return filesIn(fields.filter(takesFiles).map(({ name }): Json => own(inputs, name) ?? null))
}

/** A text with files attached. With no text, the first steps get the file, or the list of them, as their data. */
export function withAttached(text: string, files: readonly FileRecord[]): string {
  if (files.length === 0) return text
  if (text.trim() === '') return JSON.stringify(files.length === 1 ? files[0] : files)
  return `${text}\n\n${files.map(toText).join('\n')}`
}
