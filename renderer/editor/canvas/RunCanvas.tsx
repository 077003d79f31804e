import { History } from 'lucide-react'
import type { ReactNode } from 'react'
import { useCall } from '../../core/api.ts'
import { ownStepOf, pickStepRun, stepRunAt, useSelectedRun } from '../../core/selected-run.ts'
import { Notice } from '../../ui/Notice.tsx'
import { StillCanvas } from './StillCanvas.tsx'

const SINCE = {
  same: undefined,
  changed: 'The workflow as it was for this run. It has changed since.',
  gone: 'The workflow as it was for this run. Its file has gone since.',
}

function pickStep(key: string): void {
  const stepRun = useSelectedRun.getState().marks.steps.get(key)?.stepRun
  if (stepRun) pickStepRun(stepRun)
}

function Drawn({ run }: { run: string }): ReactNode {
  const { data, error } = useCall('runs.workflow', { run }, 'workflows')
  const picked = useSelectedRun(({ runLog, picked: path }) => {
    const stepRun = runLog && stepRunAt(runLog.run, path)
    return stepRun && ownStepOf(stepRun).node.step.id
  })
  return (
    <div className="run-canvas">
      {error && <Notice tone="error">{error}</Notice>}
      {data && <StillCanvas text={data.text} label="The run’s canvas" showsRun picked={picked} onPick={pickStep} />}
      {data && SINCE[data.since] && (
        <p className="canvas-caption" role="status">
          <History />
          {SINCE[data.since]}
        </p>
      )}
    </div>
  )
}

/** The selected run, on its workflow as that was. A click on a card picks that step. It fills the room that it is given. */
export function RunCanvas(): ReactNode {
  const run = useSelectedRun(({ id }) => id)
  return run && <Drawn run={run} />
}
