import type { ReactNode } from 'react'
import { showView } from '../shell/navigation.ts'
import { Button } from '../ui/Button.tsx'
import { Notice } from '../ui/Notice.tsx'

/** An error that sends the person to Settings comes with the way there. */
export function Failure({ error, onShowStep }: { error: string; onShowStep?(): void }): ReactNode {
  const buttons = (
    <>
      {/\bin Settings\b/.test(error) && <Button onClick={() => showView('settings')}>Open Settings</Button>}
      {onShowStep && <Button onClick={onShowStep}>Show the step</Button>}
    </>
  )
  return (
    <Notice tone="error" action={buttons}>
      {error}
    </Notice>
  )
}
