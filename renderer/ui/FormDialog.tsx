import { type ComponentProps, type KeyboardEvent, type ReactNode, type SyntheticEvent, useState } from 'react'
import { messageOf } from '#shared/errors.ts'
import { Button } from './Button.tsx'
import { Dialog } from './Dialog.tsx'
import { Notice } from './Notice.tsx'

interface FormDialogProps extends ComponentProps<typeof Dialog> {
  action: string
  look?: 'primary' | 'danger'
  /** A button between Cancel and the action. */
  otherAction?: ReactNode
  /** The dialog stays open, with what was typed, if this throws or gives false. */
  onSubmit(): Promise<unknown>
}

function submitOnControlEnter(event: KeyboardEvent<HTMLFormElement>): void {
  if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return
  event.preventDefault()
  event.currentTarget.requestSubmit()
}

export function FormDialog({
  action,
  look = 'primary',
  otherAction,
  onSubmit,
  children,
  ...dialog
}: FormDialogProps): ReactNode {
  const [error, setError] = useState<string>()
  const [isBusy, setBusy] = useState(false)
  const [holdsText, setHoldsText] = useState(false)

  async function submit(event: SyntheticEvent): Promise<void> {
    event.preventDefault()
    if (isBusy) return
    setBusy(true)
    setError(undefined)
    try {
      if ((await onSubmit()) !== false) dialog.onClose()
    } catch (cause) {
      setError(messageOf(cause))
    } finally {
      setBusy(false)
    }
  }

  return (
    <Dialog {...dialog} holdsText={holdsText}>
      <form
        className="stack"
        noValidate
        onChange={() => setHoldsText(true)}
        onSubmit={submit}
        onKeyDown={submitOnControlEnter}
      >
        {children}
        {error && <Notice tone="error">{error}</Notice>}
        <div className="dialog-buttons">
          <Button onClick={dialog.onClose}>Cancel</Button>
          {otherAction}
          <Button type="submit" look={look}>
            {action}
          </Button>
        </div>
      </form>
    </Dialog>
  )
}
