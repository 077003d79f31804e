import type { ReactNode } from 'react'
import { Notice } from '../ui/Notice.tsx'
import { useTriggers } from './actions.ts'

/** For the dialogs that rename and delete a workflow: what becomes of its triggers. */
export function TriggersOf({ workflow, change }: { workflow: string; change: 'rename' | 'delete' }): ReactNode {
  const names = (useTriggers().data ?? []).filter((trigger) => trigger.workflow === workflow).map(({ name }) => name)
  const subject = `Its ${names.length > 1 ? 'workers' : 'worker'} ${names.join(', ')}`
  return (
    names.length > 0 && (
      <Notice tone={change === 'delete' ? 'warning' : 'info'}>
        {subject} {change === 'delete' ? 'will be switched off, with nothing to run.' : 'will follow the new name.'}
      </Notice>
    )
  )
}
