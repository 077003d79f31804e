import type { ReactNode } from 'react'

/** Draws what a message has between backticks as code. Anything but text is drawn as it is. */
export function Message({ children }: { children: ReactNode }): ReactNode {
  if (typeof children !== 'string') return children
  return [...children.split(/`([^`\n]+)`/).entries()].map(([place, part]) =>
    place % 2 ? <code key={place}>{part}</code> : part,
  )
}
