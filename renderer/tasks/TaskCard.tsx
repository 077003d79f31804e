import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react'
import type { ShownTask } from '#shared/api/tasks.ts'
import { messageOf } from '#shared/errors.ts'
import { filesInText, isOnlyFiles, withFileNames } from '#shared/files/record.ts'
import type { Answer, AnswerFault } from '#shared/forms/form.ts'
import { pairsIn, showsPairs, unrepeated } from '#shared/run/details.ts'
import type { JsonObject } from '#shared/value.ts'
import { call, useCall } from '../core/api.ts'
import { FileList } from '../files/FileList.tsx'
import { LazyForm } from '../forms/LazyForm.tsx'
import { SignIn } from '../secrets/SignIn.tsx'
import { Button } from '../ui/Button.tsx'
import { Diff } from '../ui/Diff.tsx'
import { Notice } from '../ui/Notice.tsx'
import { Scrolling } from '../ui/Scrolling.tsx'
import { dayAndTime } from '../ui/time.ts'
import { HOLD_MS, pressMainButton, useHold } from './answering.ts'
import { taskPlace } from './task-words.ts'
import './tasks.css'

/** Secret fields are not stored with the rest of a draft, and last as long as the window. */
const typedSecrets = new Map<string, JsonObject>()

function DetailText({ text, task }: { text: string; task: ShownTask }): ReactNode {
  const pairs = showsPairs(task) && pairsIn(text)
  if (pairs) {
    return (
      <dl className="task-record">
        {pairs.map((pair) => (
          <div key={pair.label}>
            <dt>{pair.label}</dt>
            <dd>{pair.text}</dd>
          </div>
        ))}
      </dl>
    )
  }
  return (
    <>
      {!isOnlyFiles(text) && <Scrolling className="verbatim">{withFileNames(text)}</Scrolling>}
      <FileList files={filesInText(text)} run={task.run} />
    </>
  )
}

interface AnsweringProps {
  /** For this long it takes no answer, which would be meant for the task whose place it took. */
  holdMs?: number
  /** Its buttons show the keys that press them. */
  showsKeys?: boolean
  /** An answer is on its way or was accepted, or else it was refused. */
  onSending?(isSending: boolean): void
}

function OpenTaskCard({ task, holdMs = 0, showsKeys, onSending }: AnsweringProps & { task: ShownTask }): ReactNode {
  const { id, subject, title, note, form, deadline } = task
  const details = unrepeated(task)
  const [faults, setFaults] = useState<AnswerFault[]>()
  const [changed, setChanged] = useState<{ message: string; answer: Answer }>()
  const [isSending, setSending] = useState(false)
  const isHeld = useHold(holdMs)
  const typed = useRef({ ...task.draft, ...typedSecrets.get(id) })

  function noteSending(isOnItsWay: boolean): void {
    setSending(isOnItsWay)
    onSending?.(isOnItsWay)
  }

  function keep(draft: JsonObject, secrets: JsonObject): void {
    typed.current = { ...draft, ...secrets }
    typedSecrets.set(id, secrets)
    void call('tasks.keepDraft', { id, draft })
  }

  async function send(answer: Answer, asStarted = false): Promise<void> {
    noteSending(true)
    try {
      const result = await call('tasks.answer', { id, answer, asStarted })
      setFaults(result.outcome === 'refused' ? result.faults : undefined)
      setChanged(result.outcome === 'changed' ? { message: result.message, answer } : undefined)
      // An accepted answer leaves the form disabled until the task has gone.
      if (result.outcome === 'accepted') typedSecrets.delete(id)
      else noteSending(false)
    } catch (error) {
      setFaults([{ component: null, message: messageOf(error) }])
      noteSending(false)
    }
  }

  return (
    <article className="stack task" aria-label="Task" onKeyDown={pressMainButton}>
      <header>
        <p className="field-help">
          {taskPlace(task)}
          {deadline !== undefined && <span className="is-warning"> · answer by {dayAndTime(deadline)}</span>}
        </p>
        <h2>{title}</h2>
        {subject && <p className="task-subject">{subject}</p>}
        {note && <p className="muted">{note}</p>}
      </header>
      <div className="task-body">
        {details.length > 0 && (
          <div className="stack task-details">
            {details.map(({ label, text, format }) => (
              <section key={label} className="field" aria-label={label}>
                <h3 className="field-label">{label}</h3>
                {format === 'diff' ? <Diff text={text} /> : <DetailText text={text} task={task} />}
              </section>
            ))}
          </div>
        )}
        <div className="stack task-form">
          {task.signIn && <SignIn target={{ ...task.signIn, workspace: task.workspace }} />}
          <LazyForm
            form={form}
            faults={faults}
            disabled={isSending || isHeld}
            showsKeys={showsKeys}
            draft={typed.current}
            onDraft={keep}
            onAnswer={send}
          />
          {changed && (
            <Notice
              tone="warning"
              action={
                <Button disabled={isSending} onClick={() => send({ ...changed.answer, data: typed.current }, true)}>
                  Go on as it started
                </Button>
              }
            >
              {changed.message} Your answer has not been sent.
            </Notice>
          )}
        </div>
      </div>
    </article>
  )
}

interface TaskCardProps extends AnsweringProps {
  id: string
  /** It took another's place, and is held for longer than a double click. */
  isUnasked?: boolean
  /** Called once the task has been answered or withdrawn, here or anywhere else. */
  onGone?(): void
}

export function TaskCard({ id, isUnasked = false, onGone, ...answering }: TaskCardProps): ReactNode {
  const { data: task, error } = useCall('tasks.get', { id }, 'tasks')
  const leave = useEffectEvent(() => onGone?.())
  useEffect(() => {
    if (task === null) leave()
  }, [task])
  if (error) return <Notice tone="error">{error}</Notice>
  return task && <OpenTaskCard key={id} task={task} holdMs={isUnasked ? HOLD_MS : 0} {...answering} />
}
