import { CircleAlert, CircleArrowRight, CircleMinus, type LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import type { RunStatus } from '#shared/run/events.ts'
import { RUN_MARKS, type RunMark } from '#shared/run/marks.ts'
import { StatusGlyph } from './StatusGlyph.tsx'

const GLYPHS: Record<Exclude<RunMark, RunStatus>, LucideIcon> = {
  flawed: CircleAlert,
  quiet: CircleMinus,
  mended: CircleArrowRight,
}

export function MarkGlyph({ mark }: { mark: RunMark }): ReactNode {
  if (mark !== 'flawed' && mark !== 'quiet' && mark !== 'mended') return <StatusGlyph status={mark} />
  const Glyph = GLYPHS[mark]
  const tone = mark === 'flawed' ? 'is-warning' : 'muted'
  return <Glyph className={tone} role="img" aria-hidden={false} aria-label={RUN_MARKS[mark]} />
}
