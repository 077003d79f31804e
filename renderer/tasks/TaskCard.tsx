import { type ReactNode, useEffect, useEffectEvent, useState } from 'react'
import { AGENT_TURN, runName } from '#shared/chat.ts'
import { messageOf } from '#shared/errors.ts'
import { filesInText, isOnlyFiles, withFileNames } from '#shared/files/record.ts'
import type { Answer, AnswerFault } from '#shared/forms/form.ts'
import type { OpenTask } from '#shared/run/receipt.ts'
import { taskStepText } from '#shared/run/receipt-text.ts'
import type { JsonObject } from '#shared/value.ts'
import { call, useCall } from '../core/api.ts'
import { folderName } from '../core/location.ts'
import { FileList } from '../files/FileList.tsx'
import { LazyForm } from '../forms/LazyForm.tsx'
import { Button } from '../ui/Button.tsx'
import { Diff } from '../ui/Diff.tsx'
import { Notice } from '../ui/Notice.tsx'
import { Scrolling } from '../ui/Scrolling.tsx'
import { dayAndTime } from '../ui/time.ts'
import './tasks.css'

/** What has been typed into each task, so that looking at another loses nothing. It may be secret, so it is not stored. */
const drafts = new Map<string, JsonObject>()

export function taskPlace(task: Pick<OpenTask, 'workflow' | 'step' | 'items' | 'workspace'>): string {
  const [{ workflow, workspace }, step] = [task, taskStepText(task)]
  return `${folderName(workspace)} · ${runName(workflow)}${step && workflow !== AGENT_TURN ? ` › ${step}` : ''}`
}

/** Longer than the slowest double click. */
const HOLD_MS = 1000

function DetailText({ text, run }: { text: string; run: string }): ReactNode {
  return (
    <>
      {!isOnlyFiles(text) && <Scrolling className="verbatim">{withFileNames(text)}</Scrolling>}
      <FileList files={filesInText(text)} run={run} />
    </>
  )
}

function OpenTaskCard({ task, isUnasked }: { task: OpenTask; isUnasked: boolean }): ReactNode {
  const { id, title, note, details, form, deadline } = task
  const [faults, setFaults] = useState<AnswerFault[]>()
  const [changed, setChanged] = useState<{ message: string; answer: Answer }>()
  const [isSending, setSending] = useState(false)
  const [isHeld, setHeld] = useState(isUnasked)
  useEffect(() => {
    const timer = setTimeout(() => setHeld(false), HOLD_MS)
    return () => clearTimeout(timer)
  }, [])

  async function send(answer: Answer, asStarted = false): Promise<void> {
    setSending(true)
    try {
      const result = await call('tasks.answer', { id, answer, asStarted })
      setFaults(result.outcome === 'refused' ? result.faults : undefined)
      setChanged(result.outcome === 'changed' ? { message: result.message, answer } : undefined)
      // An accepted answer leaves the form disabled until the task has gone.
      if (result.outcome === 'accepted') drafts.delete(id)
      else setSending(false)
    } catch (error) {
      setFaults([{ component: null, message: messageOf(error) }])
      setSending(false)
    }
  }

  return (
    <article className="stack task" aria-label="Task">
      <header>
        <p className="field-help">
          {taskPlace(task)}
          {deadline !== undefined && <span className="is-warning"> · answer by {dayAndTime(deadline)}</span>}
        </p>
        <h2>{title}</h2>
        {note && <p className="muted">{note}</p>}
      </header>
      {details.map(({ label, text, format }) => (
        <section key={label} className="field" aria-label={label}>
          <h3 className="field-label">{label}</h3>
          {format === 'diff' ? <Diff text={text} /> : <DetailText text={text} run={task.run} />}
        </section>
      ))}
      <LazyForm
        form={form}
        faults={faults}
        disabled={isSending || isHeld}
        draft={drafts.get(id)}
        onDraft={(data) => drafts.set(id, data)}
        onAnswer={send}
      />
      {changed && (
        <Notice
          tone="warning"
          action={
            <Button
              disabled={isSending}
              onClick={() => send({ ...changed.answer, data: drafts.get(id) ?? changed.answer.data }, true)}
            >
              Go on as it started
            </Button>
          }
        >
          {changed.message} Your answer has not been sent.
        </Notice>
      )}
    </article>
  )
}

interface TaskCardProps {
  id: string
  /** It took another's place, so for a moment it takes no click: that would be meant for the other. */
  isUnasked?: boolean
  /** Called once the task has been answered or withdrawn, here or anywhere else. */
  onGone?(): void
}

export function TaskCard({ id, isUnasked = false, onGone }: TaskCardProps): ReactNode {
  const { data: task, error } = useCall('tasks.get', { id }, 'tasks')
  const leave = useEffectEvent(() => onGone?.())
  useEffect(() => {
    if (task === null) leave()
  }, [task])
  if (error) return <Notice tone="error">{error}</Notice>
  return task && <OpenTaskCard key={id} task={task} isUnasked={isUnasked} />
}
