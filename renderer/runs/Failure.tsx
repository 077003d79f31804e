import type { ReactNode } from 'react'
import { showView } from '../shell/navigation.ts'
import { Button } from '../ui/Button.tsx'
import { Notice } from '../ui/Notice.tsx'

/** An error that sends the person to Settings comes with the way there. */
export function Failure({ error }: { error: string }): ReactNode {
  const button = <Button onClick={() => showView('settings')}>Open Settings</Button>
  return (
    <Notice tone="error" action={/\bin Settings\b/.test(error) && button}>
      {error}
    </Notice>
  )
}
