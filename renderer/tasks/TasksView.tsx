import { Inbox, Workflow } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { TaskSummary } from '#shared/api.ts'
import { taskStepText } from '#shared/run/receipt-text.ts'
import { excerpt } from '#shared/wording.ts'
import { useCall } from '../core/api.ts'
import { goTo } from '../core/navigation.ts'
import { Button } from '../ui/Button.tsx'
import { Empty, Notice } from '../ui/Notice.tsx'
import { dayAndTime, shortMoment } from '../ui/time.ts'
import { VirtualList } from '../ui/VirtualList.tsx'
import { TaskCard, taskPlace } from './TaskCard.tsx'

const lookOf = (task: TaskSummary): string => `${task.title} ${taskPlace({ ...task, items: [] })}`

/** What tells a task from others with its title, such as the item that it is about. */
function Subject({ task }: { task: TaskSummary }): ReactNode {
  const { data } = useCall('tasks.get', { id: task.id })
  const about = excerpt(data?.details[0]?.text ?? '', 80)
  return data && (about ? [taskStepText({ ...task, step: null }), about].filter(Boolean).join(' · ') : taskPlace(task))
}

export function TasksView(): ReactNode {
  const { data: tasks, error } = useCall('tasks.list', {}, 'tasks')
  const [picked, setPicked] = useState({ id: '', index: 0, isUnasked: false })
  if (!tasks) return error && <Notice tone="error">{error}</Notice>
  // When the picked task goes, the next one takes its place.
  const shown = tasks.find(({ id }) => id === picked.id) ?? tasks[picked.index] ?? tasks.at(-1)
  if (!shown) {
    return (
      <Empty icon={Inbox} title="Nothing needs you">
        When a run in any workspace has a question or wants an approval, it waits here.
      </Empty>
    )
  }
  if (shown.id !== picked.id) setPicked({ id: shown.id, index: tasks.indexOf(shown), isUnasked: picked.id !== '' })
  const { run, workspace, workflow } = shown
  const alike = Map.groupBy(tasks, lookOf)
  return (
    <div className="split">
      <div>
        <header className="bar">
          <h1>Tasks</h1>
          <span className="muted figures">{tasks.length.toLocaleString('en')}</span>
        </header>
        <VirtualList label="Waiting tasks" count={tasks.length} rowHeight={52}>
          {(index) => {
            const task = tasks[index]
            return (
              task && (
                <button
                  type="button"
                  className="pick"
                  aria-current={task === shown}
                  onClick={() => setPicked({ id: task.id, index, isUnasked: false })}
                >
                  <span className="grow">
                    <strong className="one-line">{task.title}</strong>
                    <small className="one-line">
                      {alike.get(lookOf(task))?.length === 1 ? taskPlace(task) : <Subject task={task} />}
                    </small>
                  </span>
                  <small className="figures">{shortMoment(task.opened)}</small>
                </button>
              )
            )
          }}
        </VirtualList>
      </div>
      <div className="grow">
        <div className="bar">
          <span className="muted grow">Waiting since {dayAndTime(shown.opened)}</span>
          <Button icon={Workflow} onClick={() => goTo({ view: 'run', workspace, workflow, run })}>
            Show its run
          </Button>
        </div>
        <div className="page task-page">
          <div className="sheet">
            <TaskCard id={shown.id} isUnasked={picked.isUnasked} />
          </div>
        </div>
      </div>
    </div>
  )
}
