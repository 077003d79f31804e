import { Popover } from 'radix-ui'
import { type ReactNode, useCallback, useState } from 'react'
import type { DataField } from '#shared/assist/data-fields.ts'
import type { KeyPath } from '#shared/value.ts'
import { DataTree } from './DataTree.tsx'

interface FieldPickerProps {
  /** The place in the open workflow where the field will be read, such as `['edges', 2, 'when']`. */
  path: KeyPath
  onPick(field: DataField): void
  /** The button that opens it. */
  children: ReactNode
  /** For where a key opens it too. */
  isOpen?: boolean
  onOpenChange?(isOpen: boolean): void
  /** Places the focus, which would else go back to the button, unless a click has placed it. */
  onClosed?(): void
}

/** A popover that picks one field. Each is a `treeitem` named by its label, such as `Item › sku`. */
export function FieldPicker({ path, onPick, children, onClosed, ...outer }: FieldPickerProps): ReactNode {
  const [isOwnOpen, setOwnOpen] = useState(false)
  const { isOpen = isOwnOpen, onOpenChange: setOpen = setOwnOpen } = outer
  // A modal one restyles the whole page as it opens. But a dialog lets no other kind be scrolled.
  const [isInDialog, setInDialog] = useState(false)
  const locate = useCallback((button: HTMLElement | null): void => {
    if (button?.closest('[role=dialog]')) setInDialog(true)
  }, [])
  function pick(field: DataField): void {
    setOpen(false)
    onPick(field)
  }
  return (
    <Popover.Root open={isOpen} onOpenChange={setOpen} modal={isInDialog}>
      <Popover.Trigger ref={locate} asChild>
        {children}
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          className="menu with-finder"
          aria-label="Pick a field"
          align="start"
          sideOffset={4}
          collisionPadding={8}
          onCloseAutoFocus={(event) => {
            if (onClosed) event.preventDefault()
            if (document.activeElement === document.body) onClosed?.()
          }}
        >
          <DataTree path={path} onPick={pick} />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  )
}
