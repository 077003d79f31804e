import type { ReactNode } from 'react'
import { openDialog } from './dialogs.tsx'
import { FormDialog } from './FormDialog.tsx'

interface Confirmation {
  title: string
  /** The button's label. */
  action: string
  /** What will be lost. */
  warning: ReactNode
  run(): Promise<unknown>
}

/** Asks before something is deleted or otherwise lost. */
export function confirmLoss({ title, action, warning, run }: Confirmation): void {
  openDialog((close) => (
    <FormDialog title={title} action={action} look="danger" onSubmit={run} onClose={close}>
      {warning}
    </FormDialog>
  ))
}
