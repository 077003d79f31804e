import { type ReactNode, useState } from 'react'
import { takesFiles, withAttached } from '#shared/files/inputs.ts'
import type { FileRecord } from '#shared/files/record.ts'
import { TRIAL_TEXT } from '#shared/run/changes.ts'
import { fieldList, type Field as InputField } from '#shared/schema/fields.ts'
import { entryIn, entryKey, readEntries } from '#shared/schema/input-entries.ts'
import type { JsonObject } from '#shared/value.ts'
import { call } from '../core/api.ts'
import { currentModel } from '../core/editor-model.ts'
import { type OpenFile, useEditor } from '../core/editor-store.ts'
import { unpin, usePins } from '../core/pins.ts'
import { FileInput } from '../files/FileInput.tsx'
import { uploadsArrived } from '../files/uploading.ts'
import { Button } from '../ui/Button.tsx'
import { openDialog } from '../ui/dialogs.tsx'
import { Field } from '../ui/Field.tsx'
import { FormDialog } from '../ui/FormDialog.tsx'
import { Notice } from '../ui/Notice.tsx'
import { InputControl } from './InputControl.tsx'
import { readyToRun, saveFirst, showNewRun } from './start-run.tsx'

interface Typed {
  input: string
  attached?: FileRecord[]
  entries: JsonObject
}

/** What was typed last time, for each workflow. */
const lastTyped = new Map<string, Typed>()

/** The step that the run is to go no further than, and whether only its first item is to run. */
type Until = { id: string; title: string; oneItem?: true }

export function partHeading({ title, oneItem }: Until): string {
  return oneItem ? `Try ${title} with one item` : `Run up to ${title}`
}

/** A pin that was forgotten would pass an earlier input's data off as this one's. */
function PinsInUse(): ReactNode {
  const placed = usePins((pins) => pins.placed)
  if (placed.size === 0) return null
  const titles = Array.from(placed.keys(), (id) => currentModel().byKey.get(id)?.title ?? id)
  return (
    <Notice tone="warning" action={<Button onClick={() => unpin(...placed.values())}>Unpin</Button>}>
      {`Pinned, and so the same whatever the input: ${titles.join(', ')}.`}
    </Notice>
  )
}

interface RunDialogProps {
  file: OpenFile
  fields: InputField[]
  until: Until | undefined
  trial: boolean
  cluster: boolean
  onClose(): void
}

function RunDialog({ file, fields, until, trial, cluster, onClose }: RunDialogProps): ReactNode {
  const key = `${file.workspace}/${file.name}`
  const [typed, setTyped] = useState(lastTyped.get(key) ?? { input: '', entries: {} })
  const [faults, setFaults] = useState<ReadonlyMap<string, string>>(new Map())

  function change(changes: Partial<Typed>): void {
    lastTyped.set(key, { ...typed, ...changes })
    setTyped({ ...typed, ...changes })
  }

  async function run(): Promise<boolean> {
    if (!(await uploadsArrived())) return false
    const { input, attached = [], entries } = lastTyped.get(key) ?? typed
    const { inputs, faults: found } = readEntries(fields, entries)
    setFaults(found)
    if (found.size > 0) return false
    await saveFirst(file.name)
    if (cluster) await call('cluster.connect', { workspace: file.workspace })
    const started = await call('runs.start', {
      ...file,
      input: withAttached(input, attached),
      inputs,
      until: until?.id,
      oneItem: until?.oneItem,
      trial,
      cluster,
    })
    if (useEditor.getState().file === file) showNewRun(started)
    return true
  }

  return (
    <FormDialog
      title={
        until
          ? partHeading(until)
          : `${trial ? 'Trial run of' : 'Run'} /${file.name}${cluster ? ' on the cluster' : ''}`
      }
      action={trial ? 'Start the trial' : 'Run'}
      onSubmit={run}
      onClose={onClose}
    >
      {trial && <p className="muted">{TRIAL_TEXT} It shows what it would have.</p>}
      {fields.map((field) => (
        <InputControl
          key={field.name}
          field={field}
          entry={entryIn(typed.entries, field)}
          fault={faults.get(field.name)}
          onChange={(entry) => change({ entries: { ...typed.entries, [entryKey(field)]: entry } })}
        />
      ))}
      <Field label="Input" help="The text that the first steps get. It may be left empty.">
        {(labelling) => (
          <textarea
            {...labelling}
            className={fields.length > 0 ? 'input' : 'input tall'}
            value={typed.input}
            onChange={(event) => change({ input: event.target.value })}
          />
        )}
      </Field>
      {!fields.some(takesFiles) && (
        <FileInput files={typed.attached ?? []} takesMany onChange={(attached) => change({ attached })} />
      )}
      <PinsInUse />
    </FormDialog>
  )
}

export async function askToRun(until?: Until, { trial = false, cluster = false } = {}): Promise<void> {
  const file = await readyToRun(until?.id)
  const fields = fieldList.safeParse(useEditor.getState().document?.data.inputs).data ?? []
  if (file)
    openDialog((close) => (
      <RunDialog file={file} fields={fields} until={until} trial={trial} cluster={cluster} onClose={close} />
    ))
}
