import type { ReactNode } from 'react'
import { create } from 'zustand'

type Draw = (close: () => void) => ReactNode

const useDialog = create<{ draw?: Draw; opener?: Element | null }>(() => ({}))

/** Shows one dialog, from a command or a menu. */
export function openDialog(draw: Draw): void {
  useDialog.setState({ draw, opener: document.activeElement })
}

export function OpenDialog(): ReactNode {
  const { draw, opener } = useDialog()
  return draw?.(() => {
    // It may have opened another in its place.
    if (useDialog.getState().draw !== draw) return
    useDialog.setState({ draw: undefined, opener: undefined })
    setTimeout(() => document.activeElement === document.body && opener instanceof HTMLElement && opener.focus())
  })
}
