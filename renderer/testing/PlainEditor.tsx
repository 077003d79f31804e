import type { ReactNode } from 'react'

/** Stands in for Monaco, which needs layout. */
export default function PlainEditor(props: { label: string; text: string; onChange(text: string): void }): ReactNode {
  return (
    <textarea aria-label={props.label} value={props.text} onChange={({ target }) => props.onChange(target.value)} />
  )
}
