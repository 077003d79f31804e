import { ReceiptText } from 'lucide-react'
import type { ReactNode } from 'react'
import { titleOf } from '#shared/flow/file/workflow.ts'
import { hasEnded } from '#shared/run/events.ts'
import { WHY_LEFT_OUT } from '#shared/run/groups.ts'
import { standInOf, statusOf, withGroupRuns } from '#shared/run/queries.ts'
import type { Run, StepRun } from '#shared/run/state.ts'
import { stepDefinitions } from '#shared/steps/registry.ts'
import { counted } from '#shared/wording.ts'
import { useCall } from '../core/api.ts'
import { failedItems } from '../core/run-marks.ts'
import { showRun } from '../core/selected-run.ts'
import { Message } from '../ui/Message.tsx'
import { Empty, Notice } from '../ui/Notice.tsx'
import { StatusGlyph, statusName } from '../ui/StatusGlyph.tsx'
import { Failure } from './Failure.tsx'
import { ModelCalls } from './ModelCalls.tsx'
import { SettingValue } from './SettingValue.tsx'
import { Side } from './StepSide.tsx'
import { labelOf } from './step-rows.ts'

function Values({ run, stepRun }: { run: string; stepRun: StepRun }): ReactNode {
  const { path } = stepRun
  const { data } = useCall('runs.step', { run, path })
  const { settings } = stepDefinitions[stepRun.node.step.type]
  // Declared fields have no templates, so nothing is filled in there.
  const filled = Object.entries(data?.settings ?? {}).filter(([key]) => settings[key]?.control !== 'fields')
  return (
    <>
      {[...new Set(data?.notices)].map((notice) => (
        <Notice key={notice}>{notice}</Notice>
      ))}
      <Side run={run} path={path} side="output" value={data?.output} />
      <Side run={run} path={path} side="input" value={data?.input} />
      <ModelCalls calls={data?.calls} />
      {filled.map(([key, value]) => (
        <section key={key} className="field" aria-label={`${settings[key]?.label} as filled in`}>
          <h3 className="field-label">
            {settings[key]?.label} <span className="muted">as filled in</span>
          </h3>
          <SettingValue value={value} isJson={settings[key]?.control === 'json'} />
        </section>
      ))}
    </>
  )
}

function LinkVerdicts({ stepRun }: { stepRun: StepRun }): ReactNode {
  const { frame, node } = stepRun
  const decided =
    frame.steps[node.index] === stepRun
      ? node.outgoing.flatMap(({ index, to }) =>
          frame.verdicts[index] ? [{ index, to, ...frame.verdicts[index] }] : [],
        )
      : []
  if (decided.length === 0) return null
  return (
    <section className="field" aria-label="Links">
      <h3 className="field-label">Links</h3>
      {decided.map(({ index, to, taken, why }) => (
        <p key={index} className="verdict">
          {taken ? 'Taken' : 'Not taken'} to {titleOf(to.step)} ·{' '}
          <span className="muted">
            <Message>{why}</Message>
          </span>
        </p>
      ))}
    </section>
  )
}

function Provenance({ run, stepRun }: { run: Run; stepRun: StepRun }): ReactNode {
  const [standIn, earlier] = [standInOf(stepRun), run.start.reuses?.run]
  if (!standIn) return null
  if (standIn === 'pinned') return <p className="muted">It did not run, and gave its pinned output.</p>
  return (
    <p className="muted">
      Reused from{' '}
      <button type="button" className="link-button" onClick={() => showRun(earlier)}>
        an earlier run
      </button>
      {standIn === 'outdated' ? ', although it or a step before it has changed since.' : '.'}
    </p>
  )
}

const WHY_NOT_RUN = { pending: 'The run has not reached this step.', skipped: 'No link to this step was taken.' }

interface StepDetailProps {
  run: Run
  stepRun: StepRun
  actions: ReactNode
}

/** What one step, item or round got and gave. */
export function StepDetail({ run, stepRun, actions }: StepDetailProps): ReactNode {
  const status = statusOf(stepRun)
  const failed = failedItems(stepRun)
  const place = [
    ...withGroupRuns(stepRun)
      .slice(1)
      .reverse()
      .flatMap((group) => (group.index === undefined ? [] : `Item ${group.index + 1}`)),
    titleOf(stepRun.node.step),
    ...(stepRun.index !== undefined || stepRun.visit > 0 ? [labelOf({ stepRun, isRound: true })] : []),
  ]
  return (
    <div className="stack step-detail">
      <div className="row">
        <StatusGlyph status={status} />
        <strong>{statusName(status)}</strong>
        <span className="muted one-line">{place.join(' › ')}</span>
      </div>
      {stepRun.failure && <Failure failure={stepRun.failure} />}
      <Provenance run={run} stepRun={stepRun} />
      {stepRun.leftOut && <p className="muted">Left out, since {WHY_LEFT_OUT[stepRun.leftOut]}.</p>}
      {actions}
      {failed > 0 && (
        <Notice tone="warning">
          {`${failed} of ${counted(stepRun.list?.count ?? 0, 'item')} failed. Open this step in the run panel to see which.`}
        </Notice>
      )}
      {stepRun.started === undefined ? (
        <p className="muted">{WHY_NOT_RUN[status === 'skipped' ? status : 'pending']}</p>
      ) : (
        // Asked for again when it moves on, since the events carry only previews.
        <Values key={`${stepRun.path} ${stepRun.phase}`} run={run.start.run} stepRun={stepRun} />
      )}
      <LinkVerdicts stepRun={stepRun} />
    </div>
  )
}

export function RunOutput({ run }: { run: Run }): ReactNode {
  const place = { run: run.start.run, path: '' }
  const { data } = useCall('runs.step', place)
  if (!hasEnded(run.status)) {
    return (
      <Empty icon={ReceiptText} title="No output yet">
        It shows here when the run has ended.
      </Empty>
    )
  }
  return (
    <div className="run-output">
      <Side {...place} side="output" value={data?.output} />
    </div>
  )
}
