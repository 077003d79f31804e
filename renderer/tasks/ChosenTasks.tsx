import { type ReactNode, useState } from 'react'
import type { TaskBrief, UnansweredTask } from '#shared/api/tasks.ts'
import type { TaskSummary } from '#shared/api.ts'
import { counted, grouped } from '#shared/wording.ts'
import { call, useCall } from '../core/api.ts'
import { Button } from '../ui/Button.tsx'
import { Notice } from '../ui/Notice.tsx'
import { Scrolling } from '../ui/Scrolling.tsx'
import { KEY_HOLD_MS, useHold } from './answering.ts'

const MOST_COLUMNS = 6

function sharedActions([first, ...others]: TaskBrief[]): TaskBrief['actions'] {
  return (first?.actions ?? []).filter(({ name, label }) =>
    others.every(({ actions }) => actions.some((action) => action.name === name && action.label === label)),
  )
}

interface TableProps {
  tasks: TaskSummary[]
  briefs: TaskBrief[]
  left: UnansweredTask[]
  onOpen(id: string): void
}

function BriefTable({ tasks, briefs, left, onOpen }: TableProps): ReactNode {
  const byId = new Map(tasks.map((task) => [task.id, task]))
  const reasons = new Map(left.map(({ id, reason }) => [id, reason]))
  const labels = new Set(briefs.flatMap(({ values }) => values.filter(({ text }) => text).map(({ label }) => label)))
  const columns = labels.size > MOST_COLUMNS ? [] : [...labels]
  const restOf = ({ about, values }: TaskBrief): string => {
    const others = values.filter(({ label, text }) => text && !columns.includes(label))
    return [...others.map(({ label, text }) => `${label}: ${text}`), about].filter(Boolean).join(' · ')
  }
  // What only repeats a task's subject needs no column.
  const hasRest = briefs.some((brief) => !byId.get(brief.id)?.subject.includes(restOf(brief)))
  const hasTitles = new Set(tasks.map(({ title }) => title)).size > 1
  return (
    <Scrolling className="task-table" aria-label="The chosen tasks">
      <table>
        <thead>
          <tr>
            {['Task', ...columns, ...(hasRest ? ['Details'] : [])].map((label, index) => (
              <th key={`${index} ${label}`}>{label}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {briefs.map((brief) => {
            const { subject, title, trial } = byId.get(brief.id) ?? {}
            const aside = [trial && 'Trial', hasTitles && subject && title].filter(Boolean).join(' · ')
            return (
              <tr key={brief.id}>
                <td>
                  <button type="button" className="link-button" onClick={() => onOpen(brief.id)}>
                    {subject || title}
                  </button>
                  {aside && <small>{aside}</small>}
                  {reasons.has(brief.id) && <p className="field-problem">{reasons.get(brief.id)}</p>}
                </td>
                {columns.map((label) => (
                  <td key={label}>{brief.values.find((value) => value.label === label)?.text}</td>
                ))}
                {hasRest && <td className="muted task-rest">{restOf(brief)}</td>}
              </tr>
            )
          })}
        </tbody>
      </table>
    </Scrolling>
  )
}

interface ButtonsProps {
  briefs: TaskBrief[]
  isBusy: boolean
  onPress(action: string): void
}

function SharedButtons({ briefs, isBusy, onPress }: ButtonsProps): ReactNode {
  const isHeld = useHold(KEY_HOLD_MS)
  const actions = sharedActions(briefs)
  if (actions.length === 0)
    return <p className="muted">These tasks have no button that can be pressed for them all. Answer them one by one.</p>
  return (
    <div className="row">
      {actions.map(({ name, label }, index) => (
        <Button
          key={name}
          look={index === 0 ? 'primary' : 'plain'}
          disabled={isBusy || isHeld}
          aria-keyshortcuts={`${index + 1}`}
          onClick={() => onPress(name)}
        >
          {label} all {grouped(briefs.length)}
          <kbd aria-hidden>{index + 1}</kbd>
        </Button>
      ))}
    </div>
  )
}

/** An answer goes to the tasks in its table and to no other, whatever has come in since. */
export function ChosenTasks({ tasks, onOpen }: Pick<TableProps, 'tasks' | 'onOpen'>): ReactNode {
  const [sending, setSending] = useState<string[]>()
  const [refused, setRefused] = useState<{ action: string; left: UnansweredTask[] }>()
  // The table stands still while its tasks are answered.
  const { data: briefs, error } = useCall('tasks.briefs', { ids: sending ?? tasks.map(({ id }) => id) })
  if (!briefs) return error && <Notice tone="error">{error}</Notice>

  async function send(ids: string[], action: string, asStarted: boolean): Promise<void> {
    setSending(tasks.map(({ id }) => id))
    try {
      setRefused({ action, left: await call('tasks.answerEach', { ids, action, asStarted }) })
    } finally {
      setSending(undefined)
    }
  }

  const ids = briefs.map(({ id }) => id)
  const left = refused?.left.filter(({ id }) => ids.includes(id)) ?? []
  const changed = left.filter(({ hasChanged }) => hasChanged).map(({ id }) => id)
  const [title, another] = new Set(tasks.map((task) => task.title))
  return (
    <article className="stack task task-chosen" aria-label="Tasks to answer together">
      <header>
        <p className="field-help">Each is sent with what its own form holds.</p>
        <h2>
          {another === undefined ? `${counted(briefs.length, 'task')}: ${title}` : counted(briefs.length, 'task')}
        </h2>
      </header>
      {refused && left.length > 0 && (
        <Notice
          tone="warning"
          action={
            changed.length > 0 && (
              <Button disabled={sending !== undefined} onClick={() => send(changed, refused.action, true)}>
                Go on as they started
              </Button>
            )
          }
        >
          {counted(left.length, 'task')} did not take the answer.
        </Notice>
      )}
      <BriefTable {...{ tasks, briefs, left, onOpen }} />
      <SharedButtons briefs={briefs} isBusy={sending !== undefined} onPress={(action) => send(ids, action, false)} />
    </article>
  )
}
