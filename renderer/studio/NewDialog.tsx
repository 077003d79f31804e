import { type ReactNode, useId, useState } from 'react'
import { MODE_CHOICES, type Mode } from '#shared/permissions/modes.ts'
import { TEMPLATES } from '#shared/studio.ts'
import { excerpt } from '#shared/wording.ts'
import { DESCRIBING } from '../compose/ComposeChat.tsx'
import { openComposer } from '../compose/commands.tsx'
import { NoModel, useComposerModel } from '../compose/parts.tsx'
import { forget, send, update, useSession } from '../compose/sessions.ts'
import { call } from '../core/api.ts'
import { useWorkspace } from '../core/location.ts'
import { openWorkflow } from '../core/navigation.ts'
import { showSetup } from '../editor/SetupList.tsx'
import { Button } from '../ui/Button.tsx'
import { Select } from '../ui/choices.tsx'
import { Field } from '../ui/Field.tsx'
import { FormDialog } from '../ui/FormDialog.tsx'
import { Notice } from '../ui/Notice.tsx'
import { Gallery, type Start } from './Gallery.tsx'

export function NewDialog({ onClose }: { onClose(): void }): ReactNode {
  const workspace = useWorkspace()
  const subject = { workspace }
  const { turns, typed } = useSession(subject)
  const [unfinished] = turns
  const hasModel = useComposerModel() !== null
  const modeId = useId()
  const [description, setDescription] = useState(unfinished ? '' : typed)
  const [mode, setMode] = useState<Mode>('auto')
  const [start, setStart] = useState<Start | undefined>(description ? 'compose' : 'blank')
  const composes = start === 'compose'

  /** What is meant for the composer is kept from the first key, unless that would spoil an earlier conversation. */
  function change(next: Start | undefined, text: string): void {
    setStart(next)
    setDescription(text)
    if (!unfinished) update(subject, { typed: next === 'compose' ? text : '' })
  }

  async function compose(): Promise<void> {
    if (!description.trim()) throw new Error('Say what the workflow should do.')
    forget(subject)
    update(subject, { typed: description, chosen: { mode } })
    openComposer(subject)
    if (hasModel) void send(subject, description)
  }

  async function create(): Promise<void> {
    if (!start) throw new Error('Choose what to start from.')
    const template = TEMPLATES.find(({ value }) => value === start)?.value
    const name = await call('workflows.freeName', { workspace, template })
    await call('workflows.create', { workspace, name, description: '', mode, template })
    if (template) showSetup({ workspace, name })
    await openWorkflow(name)
  }

  return (
    <FormDialog
      title="New workflow"
      size="wide"
      action={composes ? 'Compose' : 'Create'}
      onSubmit={composes ? compose : create}
      onClose={onClose}
    >
      <Gallery value={start} onChange={(next) => change(next, description)} />
      {composes && unfinished && (
        <Notice action={<Button onClick={() => openComposer(subject)}>Go on with it</Button>}>
          {`You were composing “${excerpt(unfinished.text, 40)}”. A new one takes its place.`}
        </Notice>
      )}
      {composes && (
        <Field label={DESCRIBING.label}>
          {(labelling) => (
            <textarea
              {...labelling}
              className="input tall"
              value={description}
              placeholder={DESCRIBING.placeholder}
              onChange={(event) => change(start, event.target.value)}
            />
          )}
        </Field>
      )}
      {composes && !hasModel && !unfinished && <NoModel />}
      <div className="row mode-line">
        <label className="field-label" htmlFor={modeId}>
          Permission mode
        </label>
        <Select
          id={modeId}
          aria-describedby={`${modeId}-help`}
          value={mode}
          choices={MODE_CHOICES}
          onChange={setMode}
        />
        <small id={`${modeId}-help`} className="grow">
          {MODE_CHOICES.find(({ value }) => value === mode)?.help}
        </small>
      </div>
    </FormDialog>
  )
}
