import { MessageSquare, StepForward, Undo2, Workflow, X } from 'lucide-react'
import type { ComponentType, ReactNode } from 'react'
import { AGENT_TURN, runName } from '#shared/chat.ts'
import { hasEnded } from '#shared/run/events.ts'
import { originText } from '#shared/run/receipt-text.ts'
import type { Run, StepRun } from '#shared/run/state.ts'
import { subjectOf } from '#shared/run/subject.ts'
import { counted } from '#shared/wording.ts'
import { useCall } from '../core/api.ts'
import { commandProps } from '../core/commands.ts'
import { goTo, showView } from '../core/navigation.ts'
import { openChatOfRun } from '../core/open-chat.ts'
import { keepingPick, pickPath, showRun, stepRunAt, useRunLog, useSelectedRun } from '../core/selected-run.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Message } from '../ui/Message.tsx'
import { dayAndTime } from '../ui/time.ts'
import { toast, toastError } from '../ui/toasts.tsx'
import { Changes } from './Changes.tsx'
import { RunPanel } from './RunPanel.tsx'
import { RunOutput, StepDetail } from './StepDetail.tsx'
import { askToUndo } from './UndoDialog.tsx'
import './receipt.css'

const MOST_ITEMS_NAMED = 10

async function showInChat(run: string): Promise<void> {
  if (await openChatOfRun(run)) showView('chat')
  else toast({ message: 'Its conversation has been deleted.' })
}

export interface ReceiptSlots {
  /** What else can be done with the selected run, and with its picked step. */
  RunActions: ComponentType
  StepActions: ComponentType<{ stepRun: StepRun }>
  /** Draws the selected run. */
  Canvas: ComponentType
}

function FailedItems({ run }: { run: Run }): ReactNode {
  const { items } = run.flaws
  if (items.size === 0) return null
  const rest = items.size - MOST_ITEMS_NAMED
  return (
    <section className="field failed-items" aria-label="Failed items">
      <div className="row">
        <h3 className="field-label grow">Failed items</h3>
        {run.status === 'done' && !run.start.history && (
          <Button icon={StepForward} onClick={commandProps('run.goOn').onClick}>
            Go on from these
          </Button>
        )}
      </div>
      <ul>
        {[...items.entries().take(MOST_ITEMS_NAMED)].map(([path, { title, reason }]) => (
          <li key={path}>
            <button type="button" onClick={() => pickPath(path)}>
              <span className="is-error">
                <Message>{reason}</Message>
              </span>
              <small className="muted">{title}</small>
            </button>
          </li>
        ))}
      </ul>
      {rest > 0 && <p className="muted">And {counted(rest, 'other')}, among the steps below.</p>}
    </section>
  )
}

function Overview({ run, Canvas }: { run: Run } & Pick<ReceiptSlots, 'Canvas'>): ReactNode {
  const hasOutput = hasEnded(run.status) && Boolean(run.root.outcome?.output.text)
  return (
    <div className="overview">
      <div className="stack">
        <FailedItems run={run} />
        {hasOutput && <RunOutput run={run} />}
        <Changes run={run} />
      </div>
      <div className="overview-canvas">
        <Canvas />
      </div>
    </div>
  )
}

function UndoButton({ run }: { run: string }): ReactNode {
  const { data } = useCall('changes.list', { run, limit: 0 }, 'runs')
  return (
    data?.canUndo && (
      <Button icon={Undo2} onClick={() => askToUndo(run).catch(toastError)}>
        Undo this run
      </Button>
    )
  )
}

/** The selected run: what happened, and then its steps. */
export function Receipt({ shown, RunActions, StepActions, Canvas }: ReceiptSlots & { shown: string }): ReactNode {
  // Its workflow may have been renamed since.
  const nameNow = useCall('runs.summary', { run: shown }, 'workflows').data?.workflow
  const run = useRunLog()?.run
  const picked = useSelectedRun((selected) => selected.picked)
  if (!run) return null
  const { workspace, run: id, at, origin, worker, reuses, workflow: nameThen } = run.start
  const workflow = nameNow ?? nameThen
  const subject = subjectOf(run.start)
  const work = stepRunAt(run, picked)
  return (
    <>
      <div className="bar receipt-heading">
        <div className="grow">
          <h2 className="one-line" title={subject}>
            {subject || runName(workflow)}
          </h2>
          <p className="muted one-line">
            {subject && `${runName(workflow)} · `}
            {dayAndTime(at)}, from {originText({ origin, worker: worker?.name, late: worker?.late })} ·{' '}
            <span className="mono">{id}</span>
            {reuses && (
              <>
                {' · '}
                <button type="button" className="link-button" onClick={() => showRun(reuses.run)}>
                  Went on from an earlier run
                </button>
              </>
            )}
          </p>
        </div>
        {hasEnded(run.status) && <UndoButton run={id} />}
        {origin === 'chat' && (
          <Button icon={MessageSquare} onClick={() => showInChat(id)}>
            Show in the chat
          </Button>
        )}
        {workflow !== AGENT_TURN && (
          <Button
            icon={Workflow}
            onClick={() => keepingPick(() => goTo({ view: 'run', workspace, workflow, run: id }))}
          >
            Show on the canvas
          </Button>
        )}
      </div>
      <div className="receipt">
        <RunPanel
          onPick={pickPath}
          Actions={RunActions}
          overview={<Overview key={`overview ${id}`} run={run} Canvas={Canvas} />}
        />
        {work && (
          <aside aria-label="The picked step">
            <IconButton icon={X} label="Close the step" onClick={() => pickPath(undefined)} />
            <StepDetail run={run} stepRun={work} actions={<StepActions stepRun={work} />} />
          </aside>
        )}
      </div>
    </>
  )
}
