import { useMemo, useRef } from 'react'
import { type AnswerRename, followAnswerRename } from '#shared/flow/edit/answer-names.ts'
import { dataAfter, type Edit } from '#shared/flow/edit/edits.ts'
import { DEFAULT_FORM, type Form } from '#shared/forms/form.ts'
import { formOf, humanTask } from '#shared/steps/human-task.ts'
import { isObject, type JsonObject, type KeyPath, own } from '#shared/value.ts'
import { useBinding } from '../../controls/binding.ts'
import { currentData } from '../../core/editor-model.ts'
import { edit } from '../../core/editor-store.ts'

export interface FormBinding {
  /** With the values that stand beside it in the step. Undefined while its JSON is half typed. */
  form: Form | undefined
  /** Changes with the same `typing` that follow closely are undone as one. What reads a `renamed` entry follows. */
  write(form: Form, typing?: string, renamed?: AnswerRename): void
}

const orNone = (values: JsonObject): JsonObject | undefined => (Object.keys(values).length > 0 ? values : undefined)

export function useForm(path: KeyPath): FormBinding {
  const besidePath = [...path.slice(0, -1), 'data']
  const [{ value }, { value: besideValue }] = [useBinding(path), useBinding(besidePath)]
  const beside = isObject(besideValue) ? besideValue : undefined
  const written = useMemo(() => {
    const given = value ?? DEFAULT_FORM
    return humanTask.settings.form.schema.safeParse(given).success ? (given as Form) : undefined
  }, [value])
  const form = useMemo(() => written && formOf({ form: written, data: beside }), [written, beside])

  /** Each value goes back to where it stood, inside the form or beside it. */
  function write({ components, data = {} }: Form, typing?: string, renamed?: AnswerRename): void {
    const [inside, outside] = [new Map(Object.entries(data)), new Map(Object.entries(data))]
    for (const key of Object.keys(data)) {
      const hidden = own(written?.data ?? {}, key)
      if (own(beside ?? {}, key) === undefined) outside.delete(key)
      else if (hidden === undefined) inside.delete(key)
      else inside.set(key, hidden)
    }
    const kept = orNone(Object.fromEntries(inside))
    const { data: _, ...rest } = written ?? {}
    const edits: Edit[] = [
      { type: 'set', path, value: { ...(kept && written), ...rest, components, ...(kept && { data: kept }) } },
      ...(beside ? [{ type: 'set', path: besidePath, value: orNone(Object.fromEntries(outside)) } as const] : []),
    ]
    const file = currentData()
    if (renamed) edits.push(...followAnswerRename(file, dataAfter(file, edits), renamed))
    edit(edits, typing && `${path.join('.')} ${typing}`)
  }
  return { form, write }
}

/** While the JSON is half typed, the last whole form stays. */
export function useLastWholeForm(path: KeyPath): Form | undefined {
  const latest = useRef<Form>(undefined)
  latest.current = useForm(path).form ?? latest.current
  return latest.current
}
