import { type ReactNode, useState } from 'react'
import type { RunStart } from '#shared/run/events.ts'
import { call } from '../core/api.ts'
import { FormDialog } from '../ui/FormDialog.tsx'
import { TextFields } from '../ui/TextFields.tsx'
import { toast } from '../ui/toasts.tsx'
import { showTests } from './TestsDialog.tsx'

const FIELDS = { name: { label: 'Name', help: 'Left empty, it is named after the run’s input.' } }

export function SaveTestDialog({ start, onClose }: { start: RunStart; onClose(): void }): ReactNode {
  const [typed, setTyped] = useState({ name: '' })

  async function save(): Promise<void> {
    const { workflow, file, status } = await call('tests.save', {
      run: start.run,
      test: typed.name.trim() || undefined,
    })
    toast({
      title: status === 'passed' ? 'The test is saved' : 'The test is saved, but fails on today’s file',
      message: file,
      action: { label: 'Show', run: () => showTests({ workspace: start.workspace, name: workflow }, true) },
    })
  }

  return (
    <FormDialog title="Save this run as a test" action="Save the test" onSubmit={save} onClose={onClose}>
      <p className="muted">
        The test keeps the input, what each model, server, file and person was asked and answered, and how the run came
        out. Secrets are left out. Read it before you share it: other private text is not.
      </p>
      <TextFields fields={FIELDS} typed={typed} onChange={setTyped} />
    </FormDialog>
  )
}
