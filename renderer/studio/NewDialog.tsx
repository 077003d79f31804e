import { type ReactNode, useState } from 'react'
import { toName } from '#shared/flow/name.ts'
import { MODE_CHOICES, type Mode } from '#shared/permissions/modes.ts'
import { TEMPLATES, type Template } from '#shared/studio.ts'
import { call } from '../api.ts'
import { openWorkflow } from '../shell/navigation.ts'
import { currentWorkspace } from '../shell/place.ts'
import { Options } from '../ui/choices.tsx'
import { Field } from '../ui/Field.tsx'
import { FormDialog } from '../ui/FormDialog.tsx'
import { NameField } from './NameField.tsx'

const STARTS = [{ value: '', label: 'Blank', help: 'An empty canvas.' }, ...TEMPLATES] as const

export function NewDialog({ onClose }: { onClose(): void }): ReactNode {
  const [words, setWords] = useState('')
  const [description, setDescription] = useState('')
  const [mode, setMode] = useState<Mode>('auto')
  const [template, setTemplate] = useState<Template | ''>('')

  function startFrom(next: typeof template): void {
    if (words === template) setWords(next)
    setTemplate(next)
  }

  async function create(): Promise<void> {
    const name = toName(words)
    await call('workflows.create', {
      workspace: currentWorkspace(),
      name,
      description,
      mode,
      template: template || undefined,
    })
    await openWorkflow(name)
  }

  return (
    <FormDialog title="New workflow" size="medium" action="Create" onSubmit={create} onClose={onClose}>
      <NameField words={words} onChange={setWords} />
      <Field label="Description">
        {(labelling) => (
          <input
            {...labelling}
            className="input"
            value={description}
            placeholder="What it is for"
            onChange={(event) => setDescription(event.target.value)}
          />
        )}
      </Field>
      <div className="starts">
        <Options label="Start from" value={template} choices={STARTS} onChange={startFrom} />
      </div>
      <Options label="Permission mode" value={mode} choices={MODE_CHOICES} onChange={setMode} />
    </FormDialog>
  )
}
