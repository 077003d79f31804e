import { type ReactNode, useState } from 'react'
import { toName } from '#shared/flow/file/name.ts'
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
import { Button } from '../ui/Button.tsx'
import { Options, Select } from '../ui/choices.tsx'
import { Field } from '../ui/Field.tsx'
import { FormDialog } from '../ui/FormDialog.tsx'
import { Notice } from '../ui/Notice.tsx'
import { NameField } from './NameField.tsx'

const STARTS = [
  { value: 'blank', label: 'Blank', help: 'An empty canvas.' },
  { value: 'compose', label: 'Compose with AI', help: 'Say what it should do, and get a draft.' },
  ...TEMPLATES,
] as const
type Start = (typeof STARTS)[number]['value']

const templateOf = (start: Start): (typeof TEMPLATES)[number]['value'] | undefined =>
  TEMPLATES.find(({ value }) => value === start)?.value

export function NewDialog({ onClose }: { onClose(): void }): ReactNode {
  const workspace = useWorkspace()
  const subject = { workspace }
  const { turns, typed } = useSession(subject)
  const [unfinished] = turns
  const hasModel = useComposerModel() !== null
  const [words, setWords] = useState('')
  const [description, setDescription] = useState(unfinished ? '' : typed)
  const [mode, setMode] = useState<Mode>('auto')
  const [start, setStart] = useState<Start>(description ? 'compose' : 'blank')
  const composes = start === 'compose'

  /** What is meant for the composer is kept from the first key, unless that would spoil an earlier conversation. */
  function change(next: Start, text: string): void {
    if (words === (templateOf(start) ?? '')) setWords(templateOf(next) ?? '')
    setStart(next)
    setDescription(text)
    if (!unfinished) update(subject, { typed: next === 'compose' ? text : '' })
  }

  async function compose(): Promise<void> {
    if (!description.trim()) throw new Error('Say what the workflow should do.')
    forget(subject)
    update(subject, { typed: description, chosen: { name: toName(words) || undefined, mode } })
    openComposer(subject)
    if (hasModel) void send(subject, description)
  }

  async function create(): Promise<void> {
    const name = toName(words)
    await call('workflows.create', { workspace, name, description, mode, template: templateOf(start) })
    await openWorkflow(name)
  }

  const Description = composes ? 'textarea' : 'input'
  return (
    <FormDialog
      title="New workflow"
      size="medium"
      action={composes ? 'Compose' : 'Create'}
      onSubmit={composes ? compose : create}
      onClose={onClose}
    >
      <NameField
        words={words}
        onChange={setWords}
        ifEmpty={composes ? 'Left empty, the composer chooses one.' : undefined}
      />
      <div className="starts">
        <Options label="Start from" value={start} choices={STARTS} onChange={(next) => change(next, description)} />
      </div>
      {composes && unfinished && (
        <Notice action={<Button onClick={() => openComposer(subject)}>Go on with it</Button>}>
          {`You were composing “${excerpt(unfinished.text, 40)}”. A new one takes its place.`}
        </Notice>
      )}
      <Field label={composes ? DESCRIBING.label : 'Description'}>
        {(labelling) => (
          <Description
            {...labelling}
            className="input tall"
            value={description}
            placeholder={composes ? DESCRIBING.placeholder : 'What it is for'}
            onChange={(event) => change(start, event.target.value)}
          />
        )}
      </Field>
      {composes && !hasModel && !unfinished && <NoModel />}
      {composes ? (
        <Field label="Permission mode" help={MODE_CHOICES.find(({ value }) => value === mode)?.help}>
          {(labelling) => <Select {...labelling} value={mode} choices={MODE_CHOICES} onChange={setMode} />}
        </Field>
      ) : (
        <Options label="Permission mode" value={mode} choices={MODE_CHOICES} onChange={setMode} />
      )}
    </FormDialog>
  )
}
