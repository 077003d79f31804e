import {
  Ban,
  Circle,
  CircleCheck,
  CircleDashed,
  CirclePause,
  CircleStop,
  CircleX,
  LoaderCircle,
  type LucideIcon,
} from 'lucide-react'
import { memo, type ReactNode } from 'react'
import type { RunStatus } from '#shared/run/events.ts'
import type { StepStatus } from '#shared/run/state.ts'

export type Status = RunStatus | StepStatus

const GLYPHS: Record<Status, LucideIcon> = {
  pending: Circle,
  running: LoaderCircle,
  waiting: CirclePause,
  done: CircleCheck,
  failed: CircleX,
  skipped: CircleDashed,
  stopped: CircleStop,
  rejected: Ban,
}

export function statusName(status: Status): string {
  return `${status.charAt(0).toUpperCase()}${status.slice(1)}`
}

export const StatusGlyph = memo(function StatusGlyph({ status }: { status: Status }): ReactNode {
  const Glyph = GLYPHS[status]
  return <Glyph className={`glyph ${status}`} role="img" aria-hidden={false} aria-label={statusName(status)} />
})
