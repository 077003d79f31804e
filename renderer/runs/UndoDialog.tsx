import type { ReactNode } from 'react'
import { UNDOING, type UndoReport } from '#shared/run/changes.ts'
import { counted } from '#shared/wording.ts'
import { announce, call } from '../core/api.ts'
import { Button } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { openDialog } from '../ui/dialogs.tsx'
import { FormDialog } from '../ui/FormDialog.tsx'
import { Notice } from '../ui/Notice.tsx'
import { toast } from '../ui/toasts.tsx'
import './receipt.css'

function Lines({ heading, lines }: { heading: string; lines: string[] }): ReactNode {
  if (lines.length === 0) return null
  return (
    <Notice tone="warning">
      <strong>{heading}</strong>
      <ul className="undo-lines">
        {[...lines.entries()].map(([place, line]) => (
          <li key={place}>{line}</li>
        ))}
      </ul>
    </Notice>
  )
}

function UndoDialog({ run, foreseen, onClose }: { run: string; foreseen: UndoReport; onClose(): void }): ReactNode {
  const { files, blocked, stays } = foreseen
  const partly = blocked.length > 0

  async function undo(): Promise<void> {
    const done = await call('changes.undo', { run, partly }).finally(() => announce({ topic: 'runs' }))
    if (done.blocked.length > blocked.length) throw new Error(`Not all was undone. ${done.blocked.join(' ')}`)
    toast({ message: `${counted(done.files.length, 'file')} ${done.files.length === 1 ? 'is' : 'are'} put back.` })
  }

  if (files.length === 0) {
    return (
      <Dialog title="This run cannot be undone" onClose={onClose}>
        <div className="stack">
          <Lines heading="Left as it is" lines={blocked} />
          <div className="dialog-buttons">
            <Button onClick={onClose}>OK</Button>
          </div>
        </div>
      </Dialog>
    )
  }
  return (
    <FormDialog
      title="Undo this run?"
      action={partly ? 'Undo the rest' : 'Undo'}
      look="danger"
      onSubmit={undo}
      onClose={onClose}
    >
      <Lines heading="Cannot be taken back" lines={stays} />
      <Lines heading="Left as it is" lines={blocked} />
      <ul className="undo-lines" aria-label="What is put back">
        {files.map(({ path, does }) => (
          <li key={path}>
            <strong>{path}</strong> {UNDOING[does]}.
          </li>
        ))}
      </ul>
    </FormDialog>
  )
}

export async function askToUndo(run: string): Promise<void> {
  const foreseen = await call('changes.foresee', { run })
  openDialog((close) => <UndoDialog run={run} foreseen={foreseen} onClose={close} />)
}
