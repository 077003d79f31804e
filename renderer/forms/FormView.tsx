import { type ReactNode, useEffect, useMemo, useRef, useState } from 'react'
import { checkDrawing } from '#shared/forms/check-form.ts'
import { fillForm } from '#shared/forms/field-values.ts'
import type { Answer, AnswerFault, Form } from '#shared/forms/form.ts'
import { actionOf, buttonsOf, fieldsOf, type Part } from '#shared/forms/parts.ts'
import { keysOf, valueAt, withValue } from '#shared/forms/pointer.ts'
import { isSame, type Json, type JsonObject } from '#shared/value.ts'
import { Notice } from '../ui/Notice.tsx'
import { FormContext, faultsIn, isAt } from './form-context.ts'
import { PartView } from './PartView.tsx'
import './forms.css'

interface FormViewProps {
  form: Form
  /** Why the engine refused the last answer. */
  faults?: AnswerFault[]
  disabled?: boolean
  /** Values to open with, over the form's. */
  draft?: JsonObject
  /** Its first nine buttons show a digit. Pressing them by it is up to the caller. */
  showsKeys?: boolean
  /** Gets the values that were changed: `draft` with no secret in it, and whole those that hold one. */
  onDraft?: (draft: JsonObject, secrets: JsonObject) => void
  onAnswer: (answer: Answer) => void
}

function changesIn(form: Form, typed: JsonObject, root: Part): [draft: JsonObject, secrets: JsonObject] {
  const hidden = fieldsOf(root).filter(({ props }) => props.variant === 'obscured')
  const open = hidden.reduce((data, { path }) => withValue(data, path, valueAt(form.data, keysOf(path)) ?? ''), typed)
  const differing = (values: JsonObject, from: JsonObject | undefined): JsonObject =>
    Object.fromEntries(Object.entries(values).filter(([key, value]) => !isSame(value, valueAt(from, [key]))))
  return [differing(open, form.data), differing(typed, open)]
}

function OpenForm({
  form,
  faults = [],
  disabled = false,
  showsKeys,
  draft,
  onDraft,
  onAnswer,
}: FormViewProps): ReactNode {
  const [typed, setTyped] = useState({ ...form.data, ...draft })
  const [editedPaths, setEditedPaths] = useState<ReadonlySet<string>>(new Set())
  const { root } = useMemo(() => fillForm(form, typed), [form, typed])
  const element = useRef<HTMLDivElement>(null)
  const awaitsFaults = useRef(false)

  // A fault is about what was sent, so it goes once its field is edited.
  const edited = fieldsOf(root).filter(({ path }) => editedPaths.has(path))
  const standing = faults.filter((fault) => !edited.some((field) => isAt(fault, field)))
  const atFields = faultsIn(standing, [root])
  const general = standing.filter((fault) => !atFields.includes(fault))

  useEffect(() => {
    if (!awaitsFaults.current || disabled || faults.length === 0) return
    awaitsFaults.current = false
    element.current?.querySelector<HTMLElement>('[aria-invalid=true]')?.focus()
  }, [faults, disabled])

  function setValue(path: string, value: Json): void {
    const next = withValue(typed, path, value)
    awaitsFaults.current = false
    setTyped(next)
    setEditedPaths(new Set(editedPaths).add(path))
    onDraft?.(...changesIn(form, next, root))
  }

  function press(button: Part): void {
    // Half a date reads as no date, which the engine would take for an answer.
    const inputs = element.current?.querySelectorAll('input') ?? []
    const unfinished = [...inputs].find(({ validity }) => validity.badInput)
    if (unfinished) {
      unfinished.reportValidity()
      return
    }
    awaitsFaults.current = true
    setEditedPaths(new Set())
    onAnswer({ action: actionOf(button) ?? '', data: typed, source: { component: button.id, path: button.row } })
  }

  const keyed = showsKeys ? buttonsOf(root).slice(0, 9) : []
  const keyOf = (button: Part): string | undefined =>
    keyed.includes(button) ? `${keyed.indexOf(button) + 1}` : undefined

  return (
    <FormContext value={{ typed, faults: standing, disabled, setValue, press, keyOf }}>
      <div ref={element} className="form-view">
        <PartView part={root} />
        {general.length > 0 && (
          <Notice tone="error">
            {[...new Set(general.map(({ message }) => message))].map((message) => (
              <p key={message}>{message}</p>
            ))}
          </Notice>
        )}
      </div>
    </FormContext>
  )
}

/** Draws an A2UI form. It judges no answer: the engine does, and its faults come back as `faults`. */
export default function FormView(props: FormViewProps): ReactNode {
  // A list that is fetched again brings an equal form, which must not wipe what was typed.
  const content = useMemo(() => JSON.stringify(props.form), [props.form])
  const form = useMemo((): Form => JSON.parse(content), [content])
  const [problem] = useMemo(() => checkDrawing(form), [form])
  if (problem) return <Notice tone="warning">This form cannot be drawn. {problem.message}</Notice>
  return <OpenForm key={content} {...props} form={form} />
}
