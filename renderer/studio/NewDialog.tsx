import { type ReactNode, useState } from 'react'
import { toName } from '#shared/flow/name.ts'
import { MODE_CHOICES, type Mode } from '#shared/permissions/modes.ts'
import { call } from '../api.ts'
import { openWorkflow } from '../shell/navigation.ts'
import { currentWorkspace } from '../shell/place.ts'
import { Options } from '../ui/choices.tsx'
import { Field } from '../ui/Field.tsx'
import { FormDialog } from '../ui/FormDialog.tsx'
import { NameField } from './NameField.tsx'

export function NewDialog({ onClose }: { onClose(): void }): ReactNode {
  const [words, setWords] = useState('')
  const [description, setDescription] = useState('')
  const [mode, setMode] = useState<Mode>('auto')

  async function create(): Promise<void> {
    const name = toName(words)
    await call('workflows.create', { workspace: currentWorkspace(), name, description, mode })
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
      <Options label="Permission mode" value={mode} choices={MODE_CHOICES} onChange={setMode} />
    </FormDialog>
  )
}
