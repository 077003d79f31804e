import type { ReactNode } from 'react'
import type { CanvasStep } from '#shared/flow/canvas/model.ts'
import { computesIds, renameStep } from '#shared/flow/edit/rename.ts'
import { STEP_KEYS } from '#shared/flow/file/keys.ts'
import type { KeyPath } from '#shared/value.ts'
import { useBinding } from '../../controls/binding.ts'
import { currentModel } from '../../core/editor-model.ts'
import { edit, select, useEditor } from '../../core/editor-store.ts'
import { moveFieldDrafts, useFieldDraft } from '../../core/field-drafts.ts'
import { Field } from '../../ui/Field.tsx'
import { toast } from '../../ui/toasts.tsx'
import { CommitInput } from '../../ui/typing.tsx'

function faultOf(id: string): string | undefined {
  const wrong = STEP_KEYS.id.schema.safeParse(id).error?.issues[0]?.message
  return wrong ? `An id ${wrong}` : currentModel().byKey.has(id) ? 'Another step has this id.' : undefined
}

export function IdField({ step, path }: { step: CanvasStep; path: KeyPath }): ReactNode {
  const { problems } = useBinding([...path, 'id'])
  const kept = useFieldDraft([...path, 'id'])
  const typed = kept.text?.trim() ?? step.id
  const fault = typed === step.id ? undefined : faultOf(typed)
  function rename(id: string): boolean {
    const { document, layout } = useEditor.getState()
    if (faultOf(id) || !document || !edit(renameStep(document.data, step.index, id))) return false
    moveFieldDrafts(step.key, id)
    if (computesIds(document.data))
      toast({
        title: `Look for “${step.id}” in this workflow`,
        message:
          'An expression works out which step it reads, as steps[input] does, and the rename cannot follow that.',
      })
    const place = layout[step.key]
    if (place) useEditor.setState({ layout: { ...layout, [id]: place } })
    if (useEditor.getState().selection.steps.includes(step.key)) select({ steps: [id] })
    return true
  }
  return (
    <Field
      label={STEP_KEYS.id.label}
      help={typed === step.id ? STEP_KEYS.id.help : 'Press Enter to rename it everywhere.'}
      problems={fault ? [{ message: fault }] : problems}
    >
      {(labelling) => <CommitInput {...labelling} className="mono" value={step.id} kept={kept} onCommit={rename} />}
    </Field>
  )
}
