import { type ReactNode, useRef } from 'react'
import { flushSync } from 'react-dom'
import { type Choice, Segments } from '../ui/choices.tsx'
import './rows.css'

interface ViewsProps<T extends string> {
  /** The setting's. */
  label: string
  view: T
  choices: readonly Choice<T>[]
  onChange(view: T): void
  /** Draws the view, with the switch in its heading. */
  children(aside: ReactNode): ReactNode
}

/** The ways to edit one setting, such as rows and JSON. Each draws its own switch, so the focus is handed on. */
export function Views<T extends string>({ label, view, choices, onChange, children }: ViewsProps<T>): ReactNode {
  const frame = useRef<HTMLDivElement>(null)
  function choose(next: T): void {
    flushSync(() => onChange(next))
    frame.current?.querySelector<HTMLElement>('.segments [aria-checked="true"]')?.focus()
  }
  return (
    <div ref={frame} className="field">
      {children(<Segments label={`${label}: edit as`} value={view} choices={choices} onChange={choose} />)}
    </div>
  )
}
