import { Refusal } from '../../errors.ts'
import type { Json, JsonObject } from '../../value.ts'
import type { Edit } from './edits.ts'

/** The edit that changes the list of sticky notes. The key goes with the last of them. */
export function changeNotes(file: JsonObject, change: (notes: Json[]) => Json[]): Edit {
  const notes = file.notes ?? []
  if (!Array.isArray(notes)) throw new Refusal('"notes" needs to be a list. Mend it in the YAML first.')
  const changed = change(notes)
  return { type: 'set', path: ['notes'], value: changed.length > 0 ? changed : undefined }
}
