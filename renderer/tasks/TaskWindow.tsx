import type { ReactNode } from 'react'
import { call } from '../core/api.ts'
import { TaskCard } from './TaskCard.tsx'

/** The small window that a notification opens. */
export function TaskWindow({ id }: { id: string }): ReactNode {
  return (
    <main className="task-window">
      <TaskCard id={id} onGone={() => call('desktop.closeWindow', {})} />
    </main>
  )
}
