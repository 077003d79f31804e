import { ChevronDown, Pencil } from 'lucide-react'
import { lazy, type ReactNode, Suspense, useRef } from 'react'
import { DEFAULT_FORM, type Form } from '#shared/forms/form.ts'
import { READY_FORMS } from '#shared/forms/ready-forms.ts'
import type { Setting } from '#shared/schema/setting.ts'
import { formOf } from '#shared/steps/human-task.ts'
import { isObject, type KeyPath } from '#shared/value.ts'
import { FormDraft } from '../../compose/FormDraft.tsx'
import { useBinding } from '../../controls/binding.ts'
import type { ControlProps } from '../../controls/controls.tsx'
import { surroundings } from '../../controls/last-run.ts'
import { AS_JSON } from '../../controls/value-text.ts'
import { useFieldDraft } from '../../core/field-drafts.ts'
import { LazyForm } from '../../forms/LazyForm.tsx'
import { Button } from '../../ui/Button.tsx'
import { Dialog } from '../../ui/Dialog.tsx'
import { openDialog } from '../../ui/dialogs.tsx'
import { Problems } from '../../ui/Field.tsx'
import { Menu, MenuItem } from '../../ui/Menu.tsx'
import { type TextCodec, useTyping } from '../../ui/typing.tsx'
import type { Assistant } from '../code/assistance.ts'

const CodeEditor = lazy(() => import('../code/CodeEditor.tsx'))

const FORM_AS_JSON: TextCodec = { ...AS_JSON, format: (value) => AS_JSON.format(value ?? DEFAULT_FORM) }

function Preview({ setting, path }: { setting: Setting; path: KeyPath }): ReactNode {
  const { value } = useBinding(path)
  const beside = useBinding([...path.slice(0, -1), 'data']).value
  // While the JSON is half typed, the last whole form stays.
  const latest = useRef<Form>(undefined)
  latest.current = (setting.schema.safeParse(value ?? DEFAULT_FORM).data as Form | undefined) ?? latest.current
  const form = latest.current
  return (
    <section className="form-preview" aria-label="Preview of the form">
      {form ? (
        <LazyForm form={formOf({ form, data: isObject(beside) ? beside : undefined })} onAnswer={() => undefined} />
      ) : (
        <p className="muted">No preview</p>
      )}
    </section>
  )
}

function ReadyForms({ path }: { path: KeyPath }): ReactNode {
  const { set } = useBinding(path)
  const trigger = (
    <Button look="quiet">
      Start from
      <ChevronDown />
    </Button>
  )
  return (
    <Menu trigger={trigger}>
      {READY_FORMS.map(({ label, form }) => (
        <MenuItem key={label} onSelect={() => set(form === DEFAULT_FORM ? undefined : form)}>
          {label}
        </MenuItem>
      ))}
    </Menu>
  )
}

function FormEditor({ setting, path, onClose }: { setting: Setting; path: KeyPath; onClose(): void }): ReactNode {
  const { value, problems, set } = useBinding(path)
  const { text, type } = useTyping(value, FORM_AS_JSON, set, useFieldDraft(path))
  const assistant: Assistant = {
    surroundings,
    inFile: (cursor) => ({ ...cursor, around: surroundings().file, path: [...path, ...cursor.path] }),
  }
  return (
    <Dialog title="The form" size="wide" onClose={onClose}>
      <FormDraft path={path} />
      <div className="form-editor">
        <Suspense fallback={<div />}>
          <CodeEditor label="The form’s JSON" text={text} assistant={assistant} onChange={type} />
        </Suspense>
        <div className="stack">
          <Preview setting={setting} path={path} />
          <Problems problems={problems} />
        </div>
      </div>
      <div className="row">
        <ReadyForms path={path} />
        <span className="grow muted">A2UI v0.9. A template in "data" opens the form with a value from the run.</span>
        <Button look="primary" onClick={onClose}>
          Done
        </Button>
      </div>
    </Dialog>
  )
}

export function FormControl({ setting, path, binding }: ControlProps): ReactNode {
  return (
    <div className="field">
      <div className="row">
        <span className="field-label grow">{setting.label}</span>
        <ReadyForms path={path} />
        <Button
          icon={Pencil}
          onClick={() => openDialog((close) => <FormEditor setting={setting} path={path} onClose={close} />)}
        >
          Edit
        </Button>
      </div>
      <Preview setting={setting} path={path} />
      <Problems problems={binding.problems} />
    </div>
  )
}
