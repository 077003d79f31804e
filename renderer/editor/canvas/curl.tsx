import { type ClipboardEvent, type ReactNode, useState } from 'react'
import { isCurl } from '#shared/curl/shell.ts'
import type { CurlStep } from '#shared/curl/step.ts'
import { entriesOf, textOf } from '#shared/flow/canvas/model.ts'
import type { Edit } from '#shared/flow/edit/edits.ts'
import { apiCall } from '#shared/steps/api-call.ts'
import type { JsonObject, KeyPath } from '#shared/value.ts'
import { allOf } from '#shared/wording.ts'
import { call } from '../../core/api.ts'
import { currentData } from '../../core/editor-model.ts'
import { edit, useEditor } from '../../core/editor-store.ts'
import { useSaveSecret } from '../../secrets/useSaveSecret.ts'
import { openDialog } from '../../ui/dialogs.tsx'
import { FormDialog } from '../../ui/FormDialog.tsx'
import { Notice } from '../../ui/Notice.tsx'
import { TextFields } from '../../ui/TextFields.tsx'
import { toastError } from '../../ui/toasts.tsx'

// A pasted curl command. Its credentials go from here to the keychain, and never into the editor's text.

interface CurlDialogProps {
  workspace: string
  step: CurlStep
  action: string
  onAccept(): void
  onClose(): void
}

function CurlDialog({ workspace, step, action: usual, onAccept, onClose }: CurlDialogProps): ReactNode {
  const { settings, secrets, inputs, notes } = step
  const { action, saveSecret } = useSaveSecret(usual)
  const [typed, setTyped] = useState(Object.fromEntries(secrets.map(({ name, value }) => [name, value])))
  const fields = secrets.map(({ name, value }) => {
    const help = value ? undefined : 'The command has no value for it. Fill it in now, or later.'
    return [name, { label: name, help, look: 'secret' }]
  })
  async function accept(): Promise<void> {
    for (const [key, value] of Object.entries(typed)) if (value) await saveSecret({ workspace, key, value })
    onAccept()
  }
  return (
    <FormDialog title="An API step from curl" size="medium" action={action} onSubmit={accept} onClose={onClose}>
      <p className="verbatim one-line">
        {textOf(settings.method) || 'GET'} {textOf(settings.url)}
      </p>
      {secrets.length > 0 && (
        <p className="muted">
          Its credentials are kept as secrets of this workspace. The workflow holds only their names.
        </p>
      )}
      <TextFields fields={Object.fromEntries(fields)} typed={typed} onChange={setTyped} />
      {inputs.length > 0 && (
        <Notice>The workflow will ask for {allOf(inputs.map(({ name }) => `“${name}”`))} when it is run.</Notice>
      )}
      {notes.length > 0 && <Notice tone="warning">{notes.join('\n')}</Notice>}
    </FormDialog>
  )
}

function inputEdits({ inputs }: CurlStep): Edit[] {
  const known = entriesOf(currentData().inputs).map(([, input]) => input)
  const added = inputs.filter(({ name }) => !known.some((input) => input.name === name))
  return added.length > 0 ? [{ type: 'set', path: ['inputs'], value: [...known, ...added] }] : []
}

/** `apply` gets the step's keys, and edits that belong in the same change. It asks first if there is anything to tell. */
export async function takeCurl(
  text: string,
  action: string,
  apply: (settings: JsonObject, edits: Edit[]) => void,
): Promise<void> {
  const { file } = useEditor.getState()
  if (!file) return
  const { workspace } = file
  const [{ stepOfCurl }, known] = await Promise.all([
    import('#shared/curl/step.ts'),
    call('secrets.list', { workspace }),
  ])
  if (useEditor.getState().file !== file) return
  const taken = known.map(({ name }) => name)
  const read = stepOfCurl(text, taken)
  const step = { ...read, secrets: read.secrets.filter(({ name }) => !taken.includes(name)) }
  function accept(): void {
    if (useEditor.getState().file === file) apply(step.settings, inputEdits(step))
  }
  if (step.secrets.length + step.inputs.length + step.notes.length === 0) accept()
  else openDialog((close) => <CurlDialog {...{ workspace, step, action }} onAccept={accept} onClose={close} />)
}

/** Stands around the address of the API step at `path`. A command that is pasted there replaces the whole request. */
export function TakesCurl({ path, children }: { path: KeyPath; children: ReactNode }): ReactNode {
  function fill(settings: JsonObject, edits: Edit[]): void {
    const keys = Object.keys({ ...apiCall.settings, ...settings })
    edit([...edits, ...keys.map((key): Edit => ({ type: 'set', path: [...path, key], value: settings[key] }))])
  }
  function onPaste(event: ClipboardEvent): void {
    const text = event.clipboardData.getData('text/plain')
    if (!isCurl(text)) return
    event.preventDefault()
    event.stopPropagation()
    takeCurl(text, 'Fill the step in', fill).catch(toastError)
  }
  return (
    <div style={{ display: 'contents' }} onPasteCapture={onPaste}>
      {children}
    </div>
  )
}
