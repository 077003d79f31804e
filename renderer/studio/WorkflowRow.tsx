import { CircleAlert, Ellipsis, Workflow } from 'lucide-react'
import { Switch } from 'radix-ui'
import { memo, type ReactNode } from 'react'
import type { WorkflowActivity } from '#shared/api/overview.ts'
import type { TriggerListing } from '#shared/api/triggers.ts'
import type { WorkflowListing } from '#shared/api.ts'
import { isError, isMistake } from '#shared/flow/check/check.ts'
import { RUN_MARKS } from '#shared/run/marks.ts'
import { counted } from '#shared/wording.ts'
import { spentText } from '../core/cost.ts'
import { openWorkflow, showView } from '../core/navigation.ts'
import { showInStudio } from '../core/studio-section.ts'
import { showRuns } from '../runs/run-filters.ts'
import { switchTrigger } from '../triggers/actions.ts'
import { TriggerTile } from '../triggers/TriggerTile.tsx'
import { Button } from '../ui/Button.tsx'
import { shortMoment } from '../ui/time.ts'
import { WorkflowMenu } from './WorkflowMenu.tsx'

interface WorkflowRowProps {
  listing: WorkflowListing
  activity: WorkflowActivity | undefined
  triggers: TriggerListing[] | undefined
}

function startText({ when, enabled, next }: TriggerListing): string {
  return [when, enabled ? next && `next ${shortMoment(Date.parse(next))}` : 'off'].filter(Boolean).join(' · ')
}

function Strip({ workflow, activity: { marks, last } }: { workflow: string; activity: WorkflowActivity }): ReactNode {
  const told = Array.from(
    Map.groupBy(marks, (mark) => mark),
    ([mark, like]) => `${like.length} ${RUN_MARKS[mark].toLowerCase()}`,
  ).join('; ')
  return (
    <button
      type="button"
      className="strip"
      aria-label={`Last runs of ${workflow}: ${told}`}
      title={told}
      onClick={() => showRuns({ workflow })}
    >
      <span className="strip-marks">
        {Array.from(marks.entries(), ([place, mark]) => (
          <i key={place} data-mark={mark} />
        ))}
      </span>
      <small className="figures">{last !== null && shortMoment(last)}</small>
    </button>
  )
}

/** Several workers are switched one by one, where they are listed. */
function WorkerSwitch({ triggers }: { triggers: TriggerListing[] }): ReactNode {
  const [only] = triggers
  if (!only) return null
  if (triggers.length > 1 || only.problems.length > 0) {
    const on = triggers.filter(({ enabled }) => enabled).length
    return (
      <button
        type="button"
        className="link-button figures"
        title="Show the workers"
        onClick={() => showInStudio('triggers')}
      >
        {on}/{triggers.length} on
      </button>
    )
  }
  return (
    <Switch.Root
      className="switch"
      aria-label={`Worker ${only.name}`}
      checked={only.enabled}
      onCheckedChange={(on) => switchTrigger(only.name, on)}
    >
      <Switch.Thumb />
    </Switch.Root>
  )
}

function Row({ listing, activity, triggers = [] }: WorkflowRowProps): ReactNode {
  const { workflow, title, description, steps, problems, unsaved } = listing
  const errors = problems.filter(isError).filter(isMistake)
  const [kind, tasks] = [errors.length === 0 && triggers[0]?.trigger, activity?.tasks ?? 0]
  const about = triggers.map(startText).join('; ') || (description ?? errors[0]?.message ?? counted(steps, 'step'))
  return (
    <li className="row workflow-row">
      <button
        type="button"
        className="pick grow"
        title={description ?? undefined}
        onClick={() => openWorkflow(workflow)}
      >
        {kind ? (
          <TriggerTile kind={kind} />
        ) : (
          <span className="tile" data-group={errors.length > 0 ? undefined : 0}>
            {errors.length > 0 ? <CircleAlert /> : <Workflow />}
          </span>
        )}
        <span className="grow">
          <strong className="one-line">
            {title ?? workflow} {title && <span className="muted mono">/{workflow}</span>}
          </strong>
          <small className="one-line">{unsaved === 'only' ? 'It has no file. Open it to save it.' : about}</small>
        </span>
        {unsaved && <span className="is-warning figures">Unsaved edits</span>}
        {errors.length > 0 && <span className="is-error figures">{counted(errors.length, 'problem')}</span>}
      </button>
      {tasks > 0 && (
        <button type="button" className="waits figures" onClick={() => showView('tasks')}>
          {counted(tasks, 'task')}
        </button>
      )}
      {activity?.marks.length ? (
        <Strip workflow={workflow} activity={activity} />
      ) : (
        <small className="strip">No runs yet</small>
      )}
      <small className="figures spent" title="Spent this month">
        {activity && (activity.spent.dollars > 0 || activity.spent.unpriced > 0) && spentText(activity.spent)}
      </small>
      <span className="worker-switch">
        <WorkerSwitch triggers={triggers} />
      </span>
      <WorkflowMenu
        name={workflow}
        trigger={<Button look="quiet" className="icon" icon={Ellipsis} aria-label={`More for ${workflow}`} />}
      />
    </li>
  )
}

/** Each answer is all new objects, and one run must not draw hundreds of rows again. */
export const WorkflowRow = memo(Row, (before, now) => JSON.stringify(before) === JSON.stringify(now))
