import { Inbox, ListChecks, Workflow } from 'lucide-react'
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react'
import type { TaskSummary } from '#shared/api.ts'
import { grouped } from '#shared/wording.ts'
import { useCall } from '../core/api.ts'
import { formatKeys, isCovered } from '../core/commands.ts'
import { focusIsIn } from '../core/focused-field.ts'
import { goTo } from '../core/navigation.ts'
import { Button } from '../ui/Button.tsx'
import { Empty, Notice } from '../ui/Notice.tsx'
import { dayAndTime } from '../ui/time.ts'
import { HOLD_MS, KEY_HOLD_MS, pressButton } from './answering.ts'
import { ChosenTasks } from './ChosenTasks.tsx'
import { TaskCard } from './TaskCard.tsx'
import { TaskList } from './TaskList.tsx'
import { areAlike } from './task-words.ts'

interface Picked {
  id: string
  index: number
  holdMs: number
  /** Not while it stands where a task went away by itself: what is being typed is meant for that one. */
  takesKeys: boolean
}

const MOVES: Record<string, number> = { arrowdown: 1, j: 1, arrowup: -1, k: -1 }
const LEGEND = [
  ['↑ ↓', 'Move'],
  ['1 2', 'Answer'],
  ['E', 'Fill in'],
  [formatKeys('Mod+Enter'), 'Send'],
  ['X', 'Tick'],
]
const FIELDS = '.task-form :is(input, textarea, select)'

function TaskInbox({ tasks, wasEmpty }: { tasks: TaskSummary[]; wasEmpty: boolean }): ReactNode {
  const [picked, setPicked] = useState<Picked>({
    id: tasks[0]?.id ?? '',
    index: 0,
    holdMs: wasEmpty ? HOLD_MS : 0,
    takesKeys: !wasEmpty,
  })
  const [chosenIds, setChosenIds] = useState<ReadonlySet<string>>(new Set())
  const [isTogether, setTogether] = useState(false)
  const [answered, setAnswered] = useState<{ id: string; byKey: boolean }>()
  const lastInput = useRef<'key' | 'pointer'>('pointer')
  const pane = useRef<HTMLDivElement>(null)

  const chosen = tasks.filter(({ id }) => chosenIds.has(id))
  // When the picked task goes, the next one takes its place.
  const shown = tasks.find(({ id }) => id === picked.id) ?? tasks[picked.index] ?? tasks.at(-1)
  const index = shown ? tasks.indexOf(shown) : 0
  if (isTogether && chosen.length === 0) {
    setTogether(false)
    setPicked({ id: shown?.id ?? '', index, holdMs: HOLD_MS, takesKeys: true })
  } else if (shown && shown.id !== picked.id) {
    const isOwn = answered?.id === picked.id
    setPicked({ id: shown.id, index, holdMs: isOwn && answered.byKey ? KEY_HOLD_MS : HOLD_MS, takesKeys: isOwn })
  } else if (index !== picked.index) setPicked({ ...picked, index })
  const together = chosen.length > 0 ? chosen : tasks.filter((task) => shown && areAlike(task, shown))
  const canGather = !isTogether && (chosen.length > 0 || together.length > 1)

  function pick(at: number): void {
    const task = tasks[at] ?? shown
    if (task) setPicked({ id: task.id, index: tasks.indexOf(task), holdMs: 0, takesKeys: true })
    setTogether(false)
  }
  function toggle(id: string): void {
    setChosenIds(chosenIds.symmetricDifference(new Set([id])))
  }
  function gather(): void {
    setChosenIds(new Set(together.map(({ id }) => id)))
    setTogether(true)
  }
  function clear(): void {
    setChosenIds(new Set())
    pick(index)
  }

  /** What a key does outside the form's fields. */
  function actionFor(key: string, { repeat }: KeyboardEvent): (() => void) | undefined {
    const by = MOVES[key]
    if (by && (picked.takesKeys || key.length > 1)) return isTogether ? undefined : () => pick(index + by)
    if (key === 'escape') return clear
    if (repeat || !(picked.takesKeys || isTogether)) return undefined
    if (/^[1-9]$/.test(key)) return () => pressButton(pane.current, `[aria-keyshortcuts="${key}"]`)
    if (key === 'e') return () => pane.current?.querySelector<HTMLElement>(FIELDS)?.focus()
    if (key === 'x' && !isTogether) return () => toggle(picked.id)
    return key === 'a' && canGather ? gather : undefined
  }
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    lastInput.current = 'key'
    if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey || isCovered()) return
    if (focusIsIn(FIELDS)) {
      if (event.key === 'Escape' && document.activeElement instanceof HTMLElement) document.activeElement.blur()
      return
    }
    // The arrows scroll a long text, and go through a form's tabs.
    if (event.key.startsWith('Arrow') && focusIsIn('.task-details, .task-form [role=tablist]')) return
    const action = actionFor(event.key.toLowerCase(), event)
    if (action) event.preventDefault()
    action?.()
  })
  useEffect(() => {
    const listening = new AbortController()
    const options = { capture: true, signal: listening.signal }
    addEventListener('keydown', (event) => onKeyDown(event), options)
    addEventListener('pointerdown', () => Object.assign(lastInput, { current: 'pointer' }), options)
    return () => listening.abort()
  }, [])

  if (!shown) return null
  const { id, run, workspace, workflow } = shown
  return (
    <div className="split">
      <div>
        <header className="bar">
          <h1>Tasks</h1>
          <span className="muted figures grow">{grouped(tasks.length)}</span>
          {chosen.length > 0 && (
            <Button look="quiet" onClick={clear}>
              Untick {grouped(chosen.length)}
            </Button>
          )}
        </header>
        <TaskList
          tasks={tasks}
          current={isTogether ? undefined : id}
          chosen={chosenIds}
          onPick={pick}
          onToggle={toggle}
        />
      </div>
      <div className="grow">
        <div className="bar">
          <span className="muted grow one-line">
            {isTogether ? 'Answering together' : `Waiting since ${dayAndTime(shown.opened)}`}
          </span>
          {canGather && (
            <Button icon={ListChecks} aria-keyshortcuts="A" onClick={gather}>
              {chosen.length > 0 ? `Answer the ${chosen.length} ticked` : `Answer all ${together.length} like this`}
              <kbd aria-hidden>A</kbd>
            </Button>
          )}
          {!isTogether && (
            <Button icon={Workflow} onClick={() => goTo({ view: 'run', workspace, workflow, run })}>
              Show its run
            </Button>
          )}
        </div>
        <div ref={pane} className="page task-page">
          <div className="sheet">
            {isTogether ? (
              <ChosenTasks tasks={chosen} onOpen={(opened) => pick(tasks.findIndex((task) => task.id === opened))} />
            ) : (
              <TaskCard
                id={id}
                holdMs={picked.holdMs}
                showsKeys={picked.takesKeys}
                onSending={(isSending) =>
                  setAnswered(isSending ? { id, byKey: lastInput.current === 'key' } : undefined)
                }
              />
            )}
          </div>
        </div>
        <p className="task-keys">
          {(isTogether
            ? [
                ['1 2', 'Answer them all'],
                ['Esc', 'Back'],
              ]
            : LEGEND
          ).map(([keys, does]) => (
            <span key={keys}>
              <kbd>{keys}</kbd> {does}
            </span>
          ))}
        </p>
      </div>
    </div>
  )
}

export function TasksView(): ReactNode {
  const { data: tasks, error } = useCall('tasks.list', {}, 'tasks')
  const [wasEmpty, setWasEmpty] = useState(false)
  if (!tasks) return error && <Notice tone="error">{error}</Notice>
  if (tasks.length > 0) return <TaskInbox tasks={tasks} wasEmpty={wasEmpty} />
  if (!wasEmpty) setWasEmpty(true)
  return (
    <Empty icon={Inbox} title="Nothing needs you">
      When a run in any workspace has a question or wants an approval, it waits here.
    </Empty>
  )
}
