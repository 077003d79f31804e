import { Refusal } from '../../errors.ts'
import { isSame, type Json, type JsonObject } from '../../value.ts'
import { frameAt, type Scene } from '../canvas/frames.ts'
import { type CanvasNote, type Model, minus, plus } from '../canvas/model.ts'
import type { Draft } from './draft.ts'
import type { Edit } from './edits.ts'

/** The edit that changes the list of sticky notes. The key goes with the last of them. */
export function changeNotes(file: JsonObject, change: (notes: Json[]) => Json[]): Edit {
  const notes = file.notes ?? []
  if (!Array.isArray(notes)) throw new Refusal('"notes" needs to be a list. Mend it in the YAML first.')
  const changed = change(notes)
  return { type: 'set', path: ['notes'], value: changed.length > 0 ? changed : undefined }
}

/** The group whose open frame has the note's middle in it. */
export function frameOfNote(model: Model, scene: Scene, { position, width, height }: CanvasNote): string | undefined {
  return frameAt(model, scene, plus(position, { x: width / 2, y: height / 2 }))
}

/** Takes the notes along that lay in a group which has moved. A frame that only grows or shrinks has not. */
export function carryNotes(draft: Draft, model: Model, before: Scene): void {
  // A note is known by its place in the list alone.
  if (draft.model.notes.length < model.notes.length) return
  const { boxes, origins } = draft.scene
  const edits = model.notes.flatMap((note): Edit[] => {
    const group = frameOfNote(model, before, note)
    if (group === undefined || isSame(origins.get(group), before.origins.get(group))) return []
    const [was, now] = [before.boxes.get(group), boxes.get(group)]
    if (!was || !now) return []
    return [{ type: 'set', path: ['notes', note.index, 'position'], value: plus(note.position, minus(now, was)) }]
  })
  draft.apply(edits)
}
