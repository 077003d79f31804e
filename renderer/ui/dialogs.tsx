import type { ReactNode } from 'react'
import { create } from 'zustand'
import { ErrorBoundary } from './ErrorBoundary.tsx'
import { toastError } from './toasts.tsx'

type Draw = (close: () => void) => ReactNode

interface Shown {
  draw: Draw
  opener: Element | null
  key: number
}

const useDialogs = create<{ shown: Shown[]; opened: number }>(() => ({ shown: [], opened: 0 }))

/** A menu is gone by the time that its dialog closes, so its button stands for it. */
function focusedControl(): Element | null {
  const button = document.activeElement?.closest('[role=menu]')?.getAttribute('aria-labelledby')
  return button ? document.getElementById(button) : document.activeElement
}

/** Shows one dialog, from a command or a menu. */
export function openDialog(draw: Draw): void {
  useDialogs.setState(({ opened }) => ({
    shown: [{ draw, opener: focusedControl(), key: opened }],
    opened: opened + 1,
  }))
}

/** The dialog that `open` opens lies over the present one, which is there again when it closes. */
export function overThisDialog(open: () => void): void {
  const { shown: under } = useDialogs.getState()
  open()
  useDialogs.setState(({ shown }) => ({ shown: [...new Set([...under, ...shown])] }))
}

export function closeDialog(): void {
  useDialogs.setState({ shown: [] })
}

function ShownDialog({ dialog }: { dialog: Shown }): ReactNode {
  const { draw, opener } = dialog
  function close(): void {
    const { shown } = useDialogs.getState()
    // It may have opened another in its place.
    if (!shown.includes(dialog)) return
    useDialogs.setState({ shown: shown.slice(0, shown.indexOf(dialog)) })
    setTimeout(() => document.activeElement === document.body && opener instanceof HTMLElement && opener.focus())
  }
  function fail(error: unknown): void {
    close()
    toastError(error)
  }
  return <ErrorBoundary onError={fail}>{draw(close)}</ErrorBoundary>
}

export function OpenDialog(): ReactNode {
  return useDialogs(({ shown }) => shown).map((dialog) => <ShownDialog key={dialog.key} dialog={dialog} />)
}
