import { useEffect, useState } from 'react'
import { type Progress, progressText } from '#shared/api/compose.ts'
import { call } from '../core/api.ts'

const POLL_MS = 300
const FIRST: Progress = { round: 1, problems: 0 }

export function cancelCompose(id: string | undefined): void {
  if (id) void call('compose.cancel', { id })
}

/** What the composer is doing for this call, in words. */
export function useProgress(id: string): string {
  const [progress, setProgress] = useState(FIRST)
  useEffect(() => {
    const timer = setInterval(async () => {
      const latest = await call('compose.progress', { id })
      if (latest) setProgress(latest)
    }, POLL_MS)
    return () => clearInterval(timer)
  }, [id])
  return progressText(progress)
}
