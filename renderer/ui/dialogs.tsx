import type { ReactNode } from 'react'
import { create } from 'zustand'
import { ErrorBoundary } from './ErrorBoundary.tsx'
import { toastError } from './toasts.tsx'

type Draw = (close: () => void) => ReactNode

const useDialog = create<{ draw?: Draw; opener?: Element | null; number: number }>(() => ({ number: 0 }))

/** A menu is gone by the time that its dialog closes, so its button stands for it. */
function focusedControl(): Element | null {
  const button = document.activeElement?.closest('[role=menu]')?.getAttribute('aria-labelledby')
  return button ? document.getElementById(button) : document.activeElement
}

/** Shows one dialog, from a command or a menu. */
export function openDialog(draw: Draw): void {
  useDialog.setState(({ number }) => ({ draw, opener: focusedControl(), number: number + 1 }))
}

export function closeDialog(): void {
  useDialog.setState({ draw: undefined, opener: undefined })
}

export function OpenDialog(): ReactNode {
  const { draw, opener, number } = useDialog()
  function close(): void {
    // It may have opened another in its place.
    if (useDialog.getState().draw !== draw) return
    closeDialog()
    setTimeout(() => document.activeElement === document.body && opener instanceof HTMLElement && opener.focus())
  }
  function fail(error: unknown): void {
    close()
    toastError(error)
  }
  return (
    <ErrorBoundary key={number} onError={fail}>
      {draw?.(close)}
    </ErrorBoundary>
  )
}
