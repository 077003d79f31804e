import { MessageSquare, ReceiptText, SearchX, Workflow, X } from 'lucide-react'
import { type ComponentType, type ReactNode, useEffect, useState } from 'react'
import { AGENT_TURN, runName } from '#shared/chat.ts'
import { originText } from '#shared/run/receipt-text.ts'
import type { StepRun } from '#shared/run/state.ts'
import { formatSpent } from '#shared/run/usage.ts'
import { useCall } from '../core/api.ts'
import { useWorkspace } from '../core/location.ts'
import { goTo, showView } from '../core/navigation.ts'
import { openChatOfRun } from '../core/open-chat.ts'
import { keepingPick, pickPath, showRun, stepRunAt, useRunLog, useSelectedRun } from '../core/selected-run.ts'
import { showInStudio } from '../core/studio-section.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Empty } from '../ui/Notice.tsx'
import { dayAndTime } from '../ui/time.ts'
import { toast } from '../ui/toasts.tsx'
import { filterOf, NO_FILTERS, RunFilters } from './RunFilters.tsx'
import { RunList, useRunPages } from './RunList.tsx'
import { RunPanel } from './RunPanel.tsx'
import { SpendChart } from './SpendChart.tsx'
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

function Receipt({ nameNow, RunActions, StepActions }: RunsViewProps & { nameNow: string | undefined }): ReactNode {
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
  const workspace = useWorkspace()
  const [filters, setFilters] = useState(NO_FILTERS)
  const filter = filterOf(filters)
  const pages = useRunPages(workspace, { filter })
  const hasRuns = useCall('runs.list', { workspace, limit: 1 }, 'runs').data?.length !== 0
  const shown = useSelectedRun(({ id }) => id)
  const latest = pages.runs?.[0]?.run
  useEffect(() => {
    if (!shown && latest) showRun(latest)
  }, [shown, latest])

  if (!hasRuns) {
    return (
      <div className="no-runs">
        <Empty
          icon={ReceiptText}
          title="No runs in this workspace yet"
          action={<Button onClick={() => showInStudio('workflows')}>Choose a workflow to run</Button>}
        >
          Every run leaves a receipt here: what each step did, how long it took and what it cost.
        </Empty>
        {/* The composer costs money before anything has run. */}
        <SpendChart version="" />
      </div>
    )
  }
  return (
    <div className="split">
      <div>
        <header className="bar">
          <h1>Runs</h1>
        </header>
        <RunFilters workspace={workspace} filters={filters} onChange={setFilters} />
        {pages.runs?.length === 0 ? (
          <Empty
            icon={SearchX}
            title="No run matches"
            action={<Button onClick={() => setFilters(NO_FILTERS)}>Show all runs</Button>}
          >
            Try fewer words or filters.
          </Empty>
        ) : (
          <RunList {...pages} namesWorkflows onPick={showRun} />
        )}
        <SpendChart version={pages.runs?.map(({ usage }) => formatSpent(usage)).join()} />
      </div>
      <div className="grow">
        <Receipt {...slots} nameNow={pages.runs?.find(({ run }) => run === shown)?.workflow} />
      </div>
    </div>
  )
}
