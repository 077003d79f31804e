import type { ComponentProps, ReactNode } from 'react'

/** A box whose content may overflow. It takes the focus, so that the keyboard can scroll it. */
export function Scrolling(props: ComponentProps<'section'>): ReactNode {
  // biome-ignore lint/a11y/noNoninteractiveTabindex: that is its purpose
  return <section tabIndex={0} {...props} />
}
