import { type KeyboardEvent, useEffect, useState } from 'react'

/** Longer than the slowest double click. */
export const HOLD_MS = 1000
/** Longer than a key that is struck twice by mistake. */
export const KEY_HOLD_MS = 400

/** True for a moment after what calls it is first drawn. */
export function useHold(ms: number): boolean {
  const [left, setLeft] = useState(ms)
  useEffect(() => {
    const timer = setTimeout(() => setLeft(0), left)
    return () => clearTimeout(timer)
  }, [left])
  return left > 0
}

/** A key does only what a click on a button that can be seen would do. */
export function pressButton(within: Element | null, selector: string): void {
  within?.querySelector<HTMLElement>(selector)?.click()
}

export function pressMainButton(event: KeyboardEvent): void {
  if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return
  event.preventDefault()
  const [main, another] = event.currentTarget.querySelectorAll<HTMLElement>('.primary[data-answers]')
  if (!event.repeat && !another) main?.click()
}
