import type { ReactNode } from 'react'
import type { TaskSummary } from '#shared/api.ts'
import { runName } from '#shared/chat.ts'
import { reveal } from '../ui/Finder.tsx'
import { shortMoment } from '../ui/time.ts'
import { VirtualList } from '../ui/VirtualList.tsx'

interface TaskListProps {
  tasks: TaskSummary[]
  current: string | undefined
  chosen: ReadonlySet<string>
  onPick(index: number): void
  onToggle(id: string): void
}

export function TaskList({ tasks, current, chosen, onPick, onToggle }: TaskListProps): ReactNode {
  return (
    <VirtualList label="Waiting tasks" count={tasks.length} rowHeight={52}>
      {(index) => {
        const task = tasks[index]
        if (!task) return null
        const { id, subject, title, workflow, opened, trial } = task
        return (
          <div className="task-line" data-is-current={id === current || undefined}>
            <label>
              <input
                type="checkbox"
                aria-label={`Choose ${subject || title}`}
                checked={chosen.has(id)}
                onChange={() => onToggle(id)}
              />
            </label>
            <button
              ref={id === current ? reveal : undefined}
              type="button"
              className="pick"
              aria-current={id === current}
              onClick={() => onPick(index)}
            >
              <span className="grow">
                <strong className="one-line">{subject || title}</strong>
                <small className="one-line">
                  {[trial && 'Trial', runName(workflow), subject && title].filter(Boolean).join(' · ')}
                </small>
              </span>
              <small className="figures">{shortMoment(opened)}</small>
            </button>
          </div>
        )
      }}
    </VirtualList>
  )
}
