import type { NodeProps } from '@xyflow/react'
import { Play, Plus } from 'lucide-react'
import { Switch } from 'radix-ui'
import { type FocusEvent, memo, type ReactNode } from 'react'
import { triggerDefinitions } from '#shared/triggers/registry.ts'
import { commandProps } from '../../core/commands.ts'
import { useEditor } from '../../core/editor-store.ts'
import { readyToRun, saveFirst, showNewRun } from '../../runs/start-run.tsx'
import { canRunNow, type ListedTrigger, runNow, switchTrigger } from '../../triggers/actions.ts'
import { changeOwnTrigger } from '../../triggers/own-triggers.tsx'
import { TriggerTile } from '../../triggers/TriggerTile.tsx'
import { shortMoment } from '../../ui/time.ts'
import { ProblemMark } from './StepCard.tsx'
import { STARTS, type StartsNode } from './starts.ts'
import { bringIntoView } from './viewport.ts'
import './starts.css'

async function runWorker(trigger: ListedTrigger): Promise<void> {
  const file = await readyToRun()
  if (!file) return
  await saveFirst(file.name)
  showNewRun(await runNow(trigger))
}

function WorkerCard({ trigger }: { trigger: ListedTrigger }): ReactNode {
  const { name, trigger: kind, when, enabled, next, problems, notice, text } = trigger
  const severity = problems.length > 0 ? 'error' : notice ? 'warning' : undefined
  const state = next ? `Next: ${shortMoment(Date.parse(next))}` : enabled ? 'On' : 'Off'
  return (
    <section className="start-card nopan" aria-label={name} data-off={!enabled || undefined} data-problem={severity}>
      <button
        type="button"
        title={[when, problems[0] ?? notice ?? state].filter(Boolean).join('\n')}
        disabled={text === null}
        onClick={() => changeOwnTrigger(trigger)}
      >
        <TriggerTile kind={kind} />
        <span className="card-lines">
          <span className="card-title one-line">{kind ? triggerDefinitions[kind].label : name}</span>
          <span className="card-line">{problems[0] ?? when}</span>
        </span>
      </button>
      {(enabled || problems.length === 0) && (
        <Switch.Root
          className="switch"
          aria-label={when}
          checked={enabled}
          onCheckedChange={(on) => switchTrigger(name, on)}
        >
          <Switch.Thumb />
        </Switch.Root>
      )}
      {canRunNow(trigger) && (
        <button
          type="button"
          className="start-now"
          aria-label="Run now"
          title="Run now"
          onClick={() => runWorker(trigger)}
        >
          <Play />
        </button>
      )}
      {severity && <ProblemMark severity={severity} />}
    </section>
  )
}

function showIfTabbedTo({ target }: FocusEvent): void {
  if (target.matches(':focus-visible')) bringIntoView(STARTS)
}

const Cards = memo(function Cards(): ReactNode {
  const triggers = useEditor((editor) => editor.triggers)
  const { label, onClick } = commandProps('canvas.worker')
  return (
    <fieldset className="start-cards" aria-label="What starts it" onFocus={showIfTabbedTo}>
      {triggers.map((trigger) => (
        <WorkerCard key={trigger.name} trigger={trigger} />
      ))}
      {triggers.length > 0 ? (
        <button type="button" className="start-add nopan" aria-label={label} title={label} onClick={onClick}>
          <Plus />
        </button>
      ) : (
        <button type="button" className="by-hand nopan" title={label} onClick={onClick}>
          <Play />
          By hand
          <span className="start-add" role="img" aria-label={label}>
            <Plus />
          </span>
        </button>
      )}
    </fieldset>
  )
})

/** The workflow's first cards: its workers, or else the way to add one. */
export function StartCards({ data }: NodeProps<StartsNode>): ReactNode {
  return (
    <>
      <svg className="frame-rails start-lines" aria-hidden="true">
        <path d={data.lines} />
      </svg>
      <Cards />
    </>
  )
}
