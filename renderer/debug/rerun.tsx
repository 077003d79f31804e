import type { ReactNode } from 'react'
import type { InputOf } from '#shared/api.ts'
import { doneInText, effectsText, type Forecast, reusedText, underWayText, warningsOf } from '#shared/debug/forecast.ts'
import { titleOf } from '#shared/flow/file/workflow.ts'
import { hasEnded } from '#shared/run/events.ts'
import { stepOf, withGroupRuns } from '#shared/run/queries.ts'
import type { StepRun } from '#shared/run/state.ts'
import { listed } from '#shared/wording.ts'
import { call } from '../core/api.ts'
import { useLocation } from '../core/location.ts'
import { ownStepOf, useSelectedRun } from '../core/selected-run.ts'
import { askToRun, partHeading } from '../runs/RunDialog.tsx'
import { readyToRun, saveFirst, showNewRun } from '../runs/start-run.tsx'
import { openDialog } from '../ui/dialogs.tsx'
import { FormDialog } from '../ui/FormDialog.tsx'
import { Notice } from '../ui/Notice.tsx'
import './debug.css'

type Request = InputOf<'reruns.forecast'>

const RUNS_LOOKED_AT = 20

async function start(request: Request, forecast: Forecast): Promise<void> {
  const shown = useSelectedRun.getState().id
  const started = await call('reruns.start', { ...request, agreed: warningsOf(forecast) })
  // The person may have gone elsewhere meanwhile.
  if (useSelectedRun.getState().id === shown) showNewRun(started)
}

interface RerunDialogProps {
  title: string
  request: Request
  forecast: Forecast
  onClose(): void
}

function RerunDialog({ title, request, forecast, onClose }: RerunDialogProps): ReactNode {
  const { reused, pinned, toRun, repeats, underWay } = forecast
  const lists = { Reuses: reused.map(reusedText), ...(pinned.length > 0 && { Pinned: pinned }), Runs: toRun }
  return (
    <FormDialog
      title={title}
      action={request.reach ? 'Run' : 'Go on'}
      onSubmit={() => start(request, forecast)}
      onClose={onClose}
    >
      <p className="muted">
        A new run of the workflow as it is now, with the same input.
        {forecast.trial && ' It goes on from a trial, so it is a trial too.'}
      </p>
      <dl className="name-rows">
        {Object.entries(lists).map(([label, names]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{listed(names) || 'Nothing'}</dd>
          </div>
        ))}
      </dl>
      {repeats.length > 0 && (
        <Notice tone="warning">
          <strong>Done before, and may happen a second time</strong>
          <ul className="short-list">
            {repeats.map((repeat) => (
              <li key={repeat.step}>
                {repeat.title}: <code>{effectsText(repeat)}</code>
                {doneInText(repeat)}
              </li>
            ))}
          </ul>
        </Notice>
      )}
      {underWay.map((run) => (
        <Notice key={run} tone="warning">
          {underWayText(run)}
        </Notice>
      ))}
    </FormDialog>
  )
}

async function propose(title: string, request: Request): Promise<void> {
  const forecast = await call('reruns.forecast', request)
  const { reach } = request
  const isAsAsked = reach === 'up-to' || (reach === 'step' && forecast.toRun.length <= 1)
  if (isAsAsked && warningsOf(forecast).length === 0) await start(request, forecast)
  else openDialog((close) => <RerunDialog title={title} request={request} forecast={forecast} onClose={close} />)
}

/** The run that is shown, if it is one of a workflow and has ended. */
export function endedRun(): string | undefined {
  const run = useSelectedRun.getState().runLog?.run
  return run && hasEnded(run.status) && !run.start.history ? run.start.run : undefined
}

/** From the failure of the run that is shown, or from one of its steps or items. */
export async function rerun(from?: { id: string; title: string; item?: number }): Promise<void> {
  const run = endedRun()
  const isEditing = useLocation.getState().view === 'studio'
  if (!run || (isEditing && !(await readyToRun()))) return
  await saveFirst(useSelectedRun.getState().runLog?.run.start.workflow)
  const place = from && (from.item === undefined ? from.title : `item ${from.item + 1} of ${from.title}`)
  await propose(place ? `Go on from ${place}` : 'Go on from this run', { run, from: from?.id, item: from?.item })
}

/** What is inside a called workflow or a later round is gone on from at the step that holds it. */
export function rerunFromStep(stepRun: StepRun): Promise<void> {
  const own = ownStepOf(stepRun)
  // In a repeated group, the item is the group's.
  const outermost = withGroupRuns(own).findLast(({ index }) => index !== undefined)
  const isOwnItem = (own === stepRun || own.frame.group) && outermost && stepOf(outermost).visit === 0
  return rerun({ id: own.node.step.id, title: titleOf(own.node.step), item: isOwnItem ? outermost.index : undefined })
}

/** On the data of the run that is shown, or else of the last. With no run yet, it asks for an input. */
export async function runPart(
  { id, title }: { id: string; title: string },
  reach: 'step' | 'up-to',
  oneItem?: true,
): Promise<void> {
  const file = await readyToRun(id)
  if (!file) return
  const last = async (): Promise<string | undefined> =>
    (await call('runs.list', { ...file, limit: RUNS_LOOKED_AT })).find(
      ({ status, trial }) => hasEnded(status) && !trial,
    )?.run
  const run = endedRun() ?? (await last())
  if (!run) return askToRun({ id, title, oneItem })
  await saveFirst(file.name)
  const heading = reach === 'step' ? `Run ${title}` : partHeading({ id, title, oneItem })
  await propose(heading, { run, from: id, reach, oneItem })
}
