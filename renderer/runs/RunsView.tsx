import { MessageSquare, Workflow, X } from 'lucide-react'
import type { ComponentType, ReactNode } from 'react'
import { AGENT_TURN, runName } from '#shared/chat.ts'
import { originText } from '#shared/run/receipt-text.ts'
import type { StepRun } from '#shared/run/state.ts'
import { useCall } from '../core/api.ts'
import { goTo, showView } from '../core/navigation.ts'
import { openChatOfRun } from '../core/open-chat.ts'
import { keepingPick, pickPath, stepRunAt, useRunLog, useSelectedRun } from '../core/selected-run.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { dayAndTime } from '../ui/time.ts'
import { toast } from '../ui/toasts.tsx'
import { RunPanel } from './RunPanel.tsx'
import { RunsPage } from './RunsPage.tsx'
import { StepDetail } from './StepDetail.tsx'

async function showInChat(run: string): Promise<void> {
  if (await openChatOfRun(run)) showView('chat')
  else toast({ message: 'Its conversation has been deleted.' })
}

interface RunsViewProps {
  /** What else can be done with the selected run, and with its picked step. */
  RunActions: ComponentType
  StepActions: ComponentType<{ stepRun: StepRun }>
}

function Receipt({ shown, RunActions, StepActions }: RunsViewProps & { shown: string }): ReactNode {
  const nameNow = useCall('runs.summary', { run: shown }, 'workflows').data?.workflow
  const run = useRunLog()?.run
  const picked = useSelectedRun((shown) => shown.picked)
  if (!run) return null
  const { workspace, run: id, at, origin, worker, workflow: nameThen } = run.start
  const workflow = nameNow ?? nameThen
  const work = stepRunAt(run, picked)
  return (
    <>
      <div className="bar">
        <h2 className="one-line">{runName(workflow)}</h2>
        <span className="muted one-line grow">
          {dayAndTime(at)}, from {originText({ origin, worker: worker?.name, late: worker?.late })} ·{' '}
          <span className="mono">{id}</span>
        </span>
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
        <RunPanel onPick={pickPath} Actions={RunActions} />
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

export function RunsView(slots: RunsViewProps): ReactNode {
  return <RunsPage receipt={(run) => <Receipt {...slots} shown={run} />} />
}
