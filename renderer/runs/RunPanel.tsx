import { ChevronDown, ChevronUp, Copy, Square, X } from 'lucide-react'
import { Tabs } from 'radix-ui'
import { type ComponentType, type ReactNode, useState } from 'react'
import { withSignInsOnce } from '#shared/connections/sign-in.ts'
import { formatDuration } from '#shared/duration.ts'
import { fromStored } from '#shared/errors.ts'
import { runLabel, TRIAL_TEXT, UNDONE_TEXTS } from '#shared/run/changes.ts'
import { hasEnded } from '#shared/run/events.ts'
import { failedStepOf } from '#shared/run/failures.ts'
import { troubleOf } from '#shared/run/flaws.ts'
import { runsOf } from '#shared/run/groups.ts'
import type { LogEntry } from '#shared/run/log.ts'
import { withSubject } from '#shared/run/notices.ts'
import { isOver, nextWake, openTasks } from '#shared/run/queries.ts'
import { originText } from '#shared/run/receipt-text.ts'
import type { Run, StepRun } from '#shared/run/state.ts'
import { itemsAround, subjectOfItem, subjectOfTask } from '#shared/run/subject.ts'
import { isQuiet } from '#shared/run/workflow-state.ts'
import { counted, excerpt } from '#shared/wording.ts'
import { call, useCall } from '../core/api.ts'
import { commandProps } from '../core/commands.ts'
import { costText } from '../core/cost.ts'
import { showView } from '../core/navigation.ts'
import { failedItems } from '../core/run-marks.ts'
import { ownStepOf, stepRunAt, stopSelectedRun, useRunLog } from '../core/selected-run.ts'
import { answerInDialog } from '../tasks/TaskDialog.tsx'
import { Button, IconButton } from '../ui/Button.tsx'
import { MarkGlyph } from '../ui/MarkGlyph.tsx'
import { Menu, MenuItem } from '../ui/Menu.tsx'
import { Notice } from '../ui/Notice.tsx'
import { StatusGlyph, statusName } from '../ui/StatusGlyph.tsx'
import { dayAndTime, useNow } from '../ui/time.ts'
import { toast } from '../ui/toasts.tsx'
import { Changes } from './Changes.tsx'
import { ClusterNote, ClusterStatus } from './ClusterMarks.tsx'
import { Cost } from './Cost.tsx'
import { EventsTab, placeOf } from './EventsTab.tsx'
import { Failure } from './Failure.tsx'
import { RunOutput } from './StepDetail.tsx'
import { StepsTab } from './StepsTab.tsx'
import { StreamTab } from './StreamTab.tsx'
import './runs.css'

const TABS = ['Steps', 'Events', 'Stream']
/** For a panel with no overview. */
const OUTCOME_TABS = ['Output', 'Changes']
const MOST_TASKS_SHOWN = 2

function unpricedIn({ modelCalls }: Run): string[] {
  return [...modelCalls.values()].flat().flatMap(({ model, usage }) => (model && usage?.cost_usd === null ? model : []))
}

/** Done would otherwise say that its files are saved. */
function Label({ run: { start, status } }: { run: Run }): ReactNode {
  const undone = useCall('changes.undone', { run: start.run }, ...(hasEnded(status) ? (['runs'] as const) : [])).data
  const label = runLabel({ trial: start.trial, undone })
  return (
    label && (
      <span className="run-label" title={undone ? UNDONE_TEXTS[undone] : TRIAL_TEXT}>
        {label}
      </span>
    )
  )
}

function Headline({ run, saysOrigin }: { run: Run; saysOrigin: boolean }): ReactNode {
  const { status, root, start } = run
  const now = useNow(status === 'running')
  const wakeAt = status === 'waiting' ? nextWake(run, ({ task }) => !task) : undefined
  const failed = root.graph.steps
    .flatMap((node) => (node.step.keep_going ? runsOf(root, node) : []))
    .reduce((sum, stepRun) => sum + failedItems(stepRun), 0)
  const figures = [
    status === 'done' && isQuiet(root) && 'Nothing new',
    status === 'waiting'
      ? openTasks(run).length > 0
        ? 'for you'
        : wakeAt && `until ${dayAndTime(wakeAt)}`
      : formatDuration(Math.max(0, (root.ended ?? now) - start.at)),
    <Cost key="cost" usage={root.usage} models={() => unpricedIn(run)}>
      {costText(root)}
    </Cost>,
    start.until !== undefined && `${start.oneItem ? 'one item, ' : ''}up to ${start.until}`,
    saysOrigin && `from ${originText({ origin: start.origin, worker: start.worker?.name, late: start.worker?.late })}`,
  ]
  const standing = (
    <>
      <MarkGlyph mark={status === 'done' && troubleOf(run) ? 'flawed' : status} />
      <strong role="status">
        {statusName(status)}
        {!hasEnded(status) && ` ${root.steps.filter(isOver).length}/${root.steps.length}`}
      </strong>
    </>
  )
  return (
    <div className="row figures run-headline">
      {start.cluster ? (
        <ClusterStatus run={start.run} isRunning={status === 'running'}>
          {standing}
        </ClusterStatus>
      ) : (
        standing
      )}
      <Label run={run} />
      {failed > 0 && <span className="is-error one-line">{counted(failed, 'item')} failed</span>}
      <span className={failed > 0 ? 'muted one-line when-wide' : 'muted one-line'}>
        {figures.filter(Boolean).flatMap((figure, place) => (place > 0 ? [' · ', figure] : figure))}
      </span>
    </div>
  )
}

function CopyMenu({ run }: { run: string }): ReactNode {
  const copy = (format: 'markdown' | 'json') => async (): Promise<void> => {
    await call('desktop.copyReceipt', { run, format })
    toast({ message: 'The receipt is copied.' })
  }
  return (
    <Menu
      trigger={
        <Button look="quiet" icon={Copy} aria-label="Copy the receipt">
          <span className="when-wide">Copy the receipt</span>
        </Button>
      }
    >
      <MenuItem onSelect={copy('markdown')}>As Markdown</MenuItem>
      <MenuItem onSelect={copy('json')}>As JSON</MenuItem>
    </Menu>
  )
}

function WaitingTasks({ run }: { run: Run }): ReactNode {
  const tasks = withSignInsOnce(openTasks(run), ({ task }) => task.signIn)
  const rest = tasks.length - MOST_TASKS_SHOWN
  return tasks.slice(0, MOST_TASKS_SHOWN).map(({ task, runNode }, place) => (
    <div key={task.id} className="notice warning">
      <StatusGlyph status="waiting" />
      <div className="grow one-line">
        {withSubject(subjectOfTask('', itemsAround(runNode).map(subjectOfItem)), task.title)}
      </div>
      {rest > 0 && place === MOST_TASKS_SHOWN - 1 && (
        <button type="button" className="link-button" onClick={() => showView('tasks')}>
          and {counted(rest, 'other task')}
        </button>
      )}
      <Button onClick={() => answerInDialog(task.id)}>Answer</Button>
    </div>
  ))
}

/** A run that gets past failed items has no error to say which they were and why. An overview lists them itself. */
function FailedItems({ run, onPick }: { run: Run; onPick(path: string): void }): ReactNode {
  const { items } = run.flaws
  const [first] = items
  if (!first) return null
  const [path, { reason }] = first
  const buttons = (
    <>
      <Button onClick={() => onPick(path)}>Show the item</Button>
      {run.status === 'done' && !run.start.history && (
        <Button onClick={commandProps('run.goOn').onClick}>Go on from the failure</Button>
      )}
    </>
  )
  return (
    <Notice tone="warning" action={buttons}>
      {items.size > 1 ? `The first of ${counted(items.size, 'failed item')}: ${reason}` : reason}
    </Notice>
  )
}

/** A run that only warns still ends as done, so its warnings would go unseen among the events. */
function Warnings({ warnings, onShowAll }: { warnings: readonly LogEntry[]; onShowAll(): void }): ReactNode {
  const [first] = warnings
  if (!first) return null
  const others = warnings.length > 1 && (
    <button type="button" className="link-button" onClick={onShowAll}>
      and {counted(warnings.length - 1, 'other warning')}
    </button>
  )
  return (
    <Notice tone="warning" action={others}>
      {`${first.step ? `${placeOf(first.step)}: ` : ''}${excerpt(first.message, 240)}`}
    </Notice>
  )
}

/** In a group it is the member that failed, with the item that it failed for. */
function culpritOf(run: Run): StepRun | undefined {
  const step = failedStepOf(run.root)
  const inner = step?.node.members && stepRunAt(run, step.failure?.step)
  return inner ? ownStepOf(inner) : step
}

interface RunPanelProps {
  /** Left out where the panel has a view to itself, and neither folds nor closes. */
  isFolded?: boolean
  onClose?(): void
  onPick(path: string): void
  /** What else can be done with the run. It is drawn again as the run moves on. */
  Actions: ComponentType
  /** Makes it a page, which has this before its tabs. */
  overview?: ReactNode
}

export function RunPanel({ isFolded, onClose, onPick, Actions, overview }: RunPanelProps): ReactNode {
  const runLog = useRunLog()
  const [chosen, setTab] = useState<string>()
  if (!runLog) return null
  const { run, log, warnings } = runLog
  // A trial is run to see what it would have done.
  const tab = chosen ?? (run.start.trial && !overview ? 'Changes' : 'Steps')
  const error = run.root.phase === 'ended' && run.root.outcome?.error
  const canGoOn = run.status === 'failed' && !run.start.history
  const culprit = error ? culpritOf(run) : undefined
  const tabs = (
    <Tabs.List className="tabs">
      {[...TABS, ...(overview ? [] : OUTCOME_TABS)].map((name) => (
        <Tabs.Trigger key={name} value={name}>
          {name}
        </Tabs.Trigger>
      ))}
    </Tabs.List>
  )

  return (
    <Tabs.Root
      className={isFolded ? 'run-panel folded' : overview ? 'run-panel whole' : 'run-panel'}
      role="region"
      aria-label="Run"
      value={tab}
      onValueChange={setTab}
    >
      <div className="bar">
        <Headline run={run} saysOrigin={onClose !== undefined && run.start.origin !== 'canvas'} />
        {!isFolded && !overview && tabs}
        <div className="row run-buttons">
          {hasEnded(run.status) ? (
            <CopyMenu run={run.start.run} />
          ) : (
            <Button icon={Square} onClick={stopSelectedRun}>
              Stop
            </Button>
          )}
          <Actions />
          {onClose && <IconButton icon={isFolded ? ChevronUp : ChevronDown} {...commandProps('editor.runPanel')} />}
          {onClose && <IconButton icon={X} label="Close the run panel" onClick={onClose} />}
        </div>
      </div>
      {!isFolded && (
        <>
          {run.start.cluster && <ClusterNote run={run.start.run} />}
          <WaitingTasks run={run} />
          {error && (
            <Failure
              failure={fromStored({ error, cause: run.root.outcome?.cause })}
              onShowStep={culprit && (() => onPick(culprit.path))}
              onGoOn={canGoOn ? commandProps('run.goOn').onClick : undefined}
            />
          )}
          {!error && !overview && <FailedItems run={run} onPick={onPick} />}
          {!error && tab !== 'Events' && <Warnings warnings={warnings} onShowAll={() => setTab('Events')} />}
          {overview}
          {overview && tabs}
          <Tabs.Content key={run.start.run} className="run-tab" value={tab} tabIndex={-1}>
            {tab === 'Steps' && <StepsTab runLog={runLog} onPick={onPick} />}
            {tab === 'Events' && <EventsTab log={log} count={log.length} />}
            {tab === 'Stream' && <StreamTab run={run} />}
            {tab === 'Output' && <RunOutput key={run.status} run={run} />}
            {tab === 'Changes' && (
              <div className="run-output">
                <Changes run={run} />
              </div>
            )}
          </Tabs.Content>
        </>
      )}
    </Tabs.Root>
  )
}
