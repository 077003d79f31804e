import { X } from 'lucide-react'
import { Dialog as Radix } from 'radix-ui'
import type { ReactNode } from 'react'
import { Button } from './Button.tsx'

interface DialogProps {
  title: string
  size?: 'small' | 'medium' | 'wide'
  /** It holds typed text, which a stray click beside it must not cost. */
  holdsText?: boolean
  onClose(): void
  children: ReactNode
}

/** The first field is where people expect to start, though the close button comes before it. */
function focusFirstField(event: Event): void {
  const first = (event.target as HTMLElement).querySelector<HTMLElement>('input, textarea, select, [type=submit]')
  if (!first) return
  event.preventDefault()
  first.focus()
  if (first instanceof HTMLInputElement) first.select()
}

export function Dialog({ title, size = 'small', holdsText, onClose, children }: DialogProps): ReactNode {
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="backdrop">
          <Radix.Content
            className={`dialog ${size}`}
            aria-describedby={undefined}
            onOpenAutoFocus={focusFirstField}
            // While a field offers words, Escape is for that list.
            onEscapeKeyDown={(event) =>
              document.querySelector('.suggest-widget.visible, .cm-tooltip-autocomplete') && event.preventDefault()
            }
            onPointerDownOutside={(event) => holdsText && event.preventDefault()}
          >
            <header className="row">
              <Radix.Title className="grow">{title}</Radix.Title>
              <Button look="quiet" className="icon" icon={X} aria-label="Close" onClick={onClose} />
            </header>
            {children}
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  )
}
