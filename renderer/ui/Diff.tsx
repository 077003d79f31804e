import type { ReactNode } from 'react'
import { Scrolling } from './Scrolling.tsx'

const KINDS: Record<string, string> = { '+': 'added', '-': 'removed', '@': 'muted' }

/** Takes lines that begin with `+`, `-`, `@@` or a space. */
export function Diff({ text }: { text: string }): ReactNode {
  return (
    <Scrolling className="verbatim diff">
      {[...text.split('\n').entries()].map(([number, line]) => (
        <div key={number} className={KINDS[line.charAt(0)]}>
          {line.startsWith('@') ? line.slice(3) : `${line.charAt(0).replace('-', '−')} ${line.slice(1)}`}
        </div>
      ))}
    </Scrolling>
  )
}
