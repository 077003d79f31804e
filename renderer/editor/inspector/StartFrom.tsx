import { ChevronDown } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { fieldAt } from '#shared/assist/data-fields.ts'
import { templateParts } from '#shared/expr/labels.ts'
import type { Site } from '#shared/flow/check/expressions.ts'
import { correctingForm } from '#shared/forms/builder/correcting.ts'
import { DEFAULT_FORM, type Form } from '#shared/forms/form.ts'
import { READY_FORMS } from '#shared/forms/ready-forms.ts'
import type { JsonObject, KeyPath } from '#shared/value.ts'
import { useBinding, useEntry } from '../../controls/binding.ts'
import { useSite } from '../../controls/site.ts'
import { edit } from '../../core/editor-store.ts'
import { Button } from '../../ui/Button.tsx'
import { FormDialog } from '../../ui/FormDialog.tsx'
import { Menu, MenuItem } from '../../ui/Menu.tsx'
import { toast } from '../../ui/toasts.tsx'

const FROM_DATA = 'From this step’s data'

/** The form that corrects what the step works on. Of an API's reply, that is the body. */
function formForInput({ input, for_each }: JsonObject, site: Site): Form | undefined {
  const [only, another] = typeof input === 'string' ? templateParts(input.trim()) : []
  const usual = for_each === undefined ? ['incoming', 'data'] : ['item']
  const source = input === undefined ? usual : another ? undefined : only?.chip?.path
  if (!source) return undefined
  const isReply = ['status', 'headers', 'body'].every((key) => fieldAt(site, [...source, key]))
  return [...(isReply ? [[...source, 'body']] : []), source]
    .map((path) => {
      const field = fieldAt(site, path)
      return field && correctingForm(field.shape, path)
    })
    .find(Boolean)
}

export function StartFrom({ path }: { path: KeyPath }): ReactNode {
  const [{ value }, step, site] = [useBinding(path), useEntry(path), useSite(path)]
  // It asks in a dialog of its own, since the form's editor has to stay open under it.
  const [asked, ask] = useState<{ label: string; form: Form }>()
  const replace = (form: Form): boolean =>
    edit([{ type: 'set', path, value: form === DEFAULT_FORM ? undefined : form }])

  function choose(label: string, form: Form | undefined): void {
    if (!form)
      toast({
        title: 'No fields are known here',
        message:
          'Link a step that gives a record, such as Extract, to this one. Some show their fields only after a run.',
      })
    else if (value === undefined) replace(form)
    else ask({ label, form })
  }

  const trigger = (
    <Button look="quiet">
      Start from
      <ChevronDown />
    </Button>
  )
  return (
    <>
      <Menu trigger={trigger}>
        <MenuItem onSelect={() => choose(FROM_DATA, formForInput(step, site))}>{FROM_DATA}</MenuItem>
        {READY_FORMS.map(({ label, form }) => (
          <MenuItem key={label} onSelect={() => choose(label, form)}>
            {label}
          </MenuItem>
        ))}
      </Menu>
      {asked && (
        <FormDialog
          title="Replace the form?"
          action="Replace"
          onSubmit={async () => replace(asked.form)}
          onClose={() => ask(undefined)}
        >
          <p>“{asked.label}” takes the place of its fields and buttons. Undo brings them back.</p>
        </FormDialog>
      )}
    </>
  )
}
