import { ArrowRight } from 'lucide-react'
import type { ReactNode } from 'react'
import type { RunSummary } from '#shared/api.ts'
import { flawsText, tagOf } from '#shared/run/marks.ts'
import { useLive } from '../core/live.ts'
import { Button } from '../ui/Button.tsx'
import { Notice } from '../ui/Notice.tsx'
import { showReceipt } from './run-filters.ts'
import './run-table.css'

/** What went wrong, or what it waits for, in a line. Empty if there is nothing to say. */
export function reasonText(run: RunSummary): string {
  const { status, mark, trouble, error, asks } = run
  if (asks) return `Waits for you: ${asks}`
  if (mark === 'quiet') return 'Nothing new'
  if (status === 'done') return [flawsText(run), trouble?.reason].filter(Boolean).join(' · ')
  return trouble ? trouble.reason : (error ?? '')
}

/** Leads from a run that went wrong to the one that went on from it, once there is one. */
export function SequelNotice({ run }: { run: string }): ReactNode {
  const { data, isStale } = useLive('runs.summary', { run }, 'runs')
  const sequel = isStale ? undefined : data?.sequel
  if (!sequel) return null
  return (
    <Notice
      action={
        <Button icon={ArrowRight} onClick={() => showReceipt(sequel)}>
          Show that run
        </Button>
      }
    >
      {data?.mark === 'mended'
        ? 'Mended: a later run went on from this one, and is done.'
        : 'A later run went on from this one.'}
    </Notice>
  )
}

export function RunTag({ run }: { run: RunSummary }): ReactNode {
  const tag = tagOf(run)
  return (
    tag && (
      <span className="run-tag" title={tag.meaning}>
        {tag.label}
      </span>
    )
  )
}
