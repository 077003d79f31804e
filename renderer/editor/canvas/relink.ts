import { forEachRowEdits, likelyListEdits } from '#shared/assist/likely-list.ts'
import { carryingEdits } from '#shared/flow/edit/carrying.ts'
import { Draft } from '#shared/flow/edit/draft.ts'
import type { Edit } from '#shared/flow/edit/edits.ts'
import { eachForFirstEdits } from '#shared/flow/edit/first-item.ts'
import { carryNotes } from '#shared/flow/edit/notes.ts'
import { makeRoom } from '#shared/flow/edit/room.ts'
import { currentData } from '../../core/editor-model.ts'
import { edit, useEditor } from '../../core/editor-store.ts'
import { toast, toastError } from '../../ui/toasts.tsx'

/**
 * Makes one change to the steps and links. What the links are to carry follows, and so do the steps that repeat, their
 * lists and what they read, room for the frames that have grown and the notes in those that have moved. All is undone as
 * one. False if nothing could be changed.
 */
export function rearrange(change: (draft: Draft) => void, groupName?: string): boolean {
  const draft = new Draft(currentData(), useEditor.getState().layout)
  const { data, model, scene } = draft
  try {
    change(draft)
    draft.apply(carryingEdits(data, draft.data))
    draft.apply(likelyListEdits(data, draft.data, useEditor.getState().info))
    draft.apply(forEachRowEdits(data, draft.data, useEditor.getState().info))
    draft.apply(eachForFirstEdits(data, draft.data))
    makeRoom(draft, scene)
    carryNotes(draft, model, scene)
  } catch (error) {
    toastError(error)
    return false
  }
  if (!edit(draft.edits, groupName)) return false
  if (draft.remarks.length > 0) toast({ title: 'Look over the links', message: [...new Set(draft.remarks)].join(' ') })
  return true
}

/** The same for edits that are worked out already. */
export function relink(edits: readonly Edit[], groupName?: string): boolean {
  return rearrange((draft) => draft.apply(edits), groupName)
}
