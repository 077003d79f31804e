import {
  type ComponentProps,
  type KeyboardEvent,
  type ReactNode,
  type SyntheticEvent,
  useEffect,
  useRef,
  useState,
} from 'react'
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

/** A form may be taller than the window, and the reason why it stayed open would go unseen. */
function showWhyItStayed(form: HTMLFormElement | null): void {
  const wrong = form?.querySelector<HTMLElement>('[aria-invalid=true]')
  wrong?.focus()
  const reason = wrong ?? [...(form?.querySelectorAll('.notice') ?? [])].at(-1)
  reason?.scrollIntoView({ block: 'center' })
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
  const [stays, setStays] = useState(0)
  const form = useRef<HTMLFormElement>(null)
  useEffect(() => {
    if (stays > 0) showWhyItStayed(form.current)
  }, [stays])

  async function submit(event: SyntheticEvent): Promise<void> {
    event.preventDefault()
    if (isBusy) return
    setBusy(true)
    setError(undefined)
    try {
      if ((await onSubmit()) !== false) return dialog.onClose()
    } catch (cause) {
      setError(messageOf(cause))
    } finally {
      setBusy(false)
    }
    setStays((count) => count + 1)
  }

  return (
    <Dialog {...dialog} holdsText={holdsText}>
      <form
        ref={form}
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
