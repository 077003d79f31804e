import { type ReactNode, useState } from 'react'
import { isError } from '#shared/flow/check.ts'
import { fieldList, type Field as InputField } from '#shared/flow/fields.ts'
import type { JsonObject } from '#shared/value.ts'
import { counted } from '#shared/wording.ts'
import { call } from '../api.ts'
import { checkNow } from '../editor/checking.ts'
import { save } from '../editor/file.ts'
import { showProblem } from '../editor/problems.ts'
import { type OpenFile, useEditor } from '../editor/store.ts'
import { usePreferences } from '../shell/place.ts'
import { openDialog } from '../ui/dialogs.tsx'
import { Field } from '../ui/Field.tsx'
import { FormDialog } from '../ui/FormDialog.tsx'
import { StatusGlyph } from '../ui/StatusGlyph.tsx'
import { toast } from '../ui/toasts.tsx'
import { InputControl } from './InputControl.tsx'
import { entryIn, entryKey, readEntries } from './input-entries.ts'
import { showRun } from './shown-run.ts'

interface Typed {
  input: string
  entries: JsonObject
}

/** What was typed last time, for each workflow. */
const lastTyped = new Map<string, Typed>()

function RunDialog({ file, fields, onClose }: { file: OpenFile; fields: InputField[]; onClose(): void }): ReactNode {
  const key = `${file.workspace}/${file.name}`
  const [typed, setTyped] = useState(lastTyped.get(key) ?? { input: '', entries: {} })
  const [faults, setFaults] = useState<ReadonlyMap<string, string>>(new Map())

  function change(changes: Partial<Typed>): void {
    lastTyped.set(key, { ...typed, ...changes })
    setTyped({ ...typed, ...changes })
  }

  async function run(): Promise<boolean> {
    const { inputs, faults: found } = readEntries(fields, typed.entries)
    setFaults(found)
    if (found.size > 0) return false
    if (!(await save())) throw new Error('The file has changed on disk. Compare the two versions first.')
    const started = await call('runs.start', { ...file, input: typed.input, inputs })
    if (useEditor.getState().file !== file) return true
    showRun(started)
    usePreferences.setState({ isRunPanelFolded: false })
    return true
  }

  return (
    <FormDialog title={`Run /${file.name}`} action="Run" onSubmit={run} onClose={onClose}>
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
    </FormDialog>
  )
}

export async function askToRun(): Promise<void> {
  const asked = useEditor.getState().file
  await checkNow()
  const { file, problems, document } = useEditor.getState()
  if (file !== asked) return
  const errors = problems.filter(isError)
  if (errors[0]) {
    showProblem(errors[0])
    toast({
      title: `Mend ${counted(errors.length, 'problem')} to run this`,
      message: errors[0].message,
      icon: <StatusGlyph status="failed" />,
    })
  } else if (file) {
    const fields = fieldList.safeParse(document?.data.inputs).data ?? []
    openDialog((close) => <RunDialog file={file} fields={fields} onClose={close} />)
  }
}
