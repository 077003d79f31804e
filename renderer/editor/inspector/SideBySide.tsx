import { Play } from 'lucide-react'
import { type ReactNode, useEffect } from 'react'
import type { CanvasStep } from '#shared/flow/canvas/model.ts'
import type { StepRun } from '#shared/run/state.ts'
import { useLastRun } from '../../controls/last-run.ts'
import { runCommand } from '../../core/commands.ts'
import { showRun, useRunLog, useSelectedRun } from '../../core/selected-run.ts'
import { Failure } from '../../runs/Failure.tsx'
import { StepSide } from '../../runs/StepSide.tsx'
import { Button } from '../../ui/Button.tsx'
import { DataToUse } from './DataToUse.tsx'

function Seen({ stepRun, side }: { stepRun: StepRun | undefined; side: 'input' | 'output' }): ReactNode {
  const run = useRunLog()?.run.start.run
  if (!run || stepRun?.started === undefined) return <p className="muted">Its {side} shows here after a run.</p>
  return <StepSide key={`${run} ${stepRun.path} ${stepRun.phase}`} run={run} path={stepRun.path} side={side} />
}

/** What a step got and what it gave in the run that is shown, on either side of its settings. */
export function SideBySide({ step, children }: { step: CanvasStep; children: ReactNode }): ReactNode {
  const { run } = useLastRun()
  useEffect(() => {
    if (!run || useSelectedRun.getState().id) return
    showRun(run)
    useSelectedRun.setState({ inspects: 'settings' })
  }, [run])
  useRunLog()
  const stepRun = useSelectedRun(({ marks }) => marks.steps.get(step.key)?.stepRun)
  return (
    <div className="side-by-side">
      <section className="stack section" aria-label="What it gets">
        <h3 className="field-label">Data to use</h3>
        <DataToUse path={['nodes', step.index, 'input']} />
        <Seen stepRun={stepRun} side="input" />
      </section>
      {children}
      <section className="stack section" aria-label="What it gives">
        <Button icon={Play} onClick={() => runCommand('step.run')}>
          Run this step
        </Button>
        {stepRun?.failure ? <Failure failure={stepRun.failure} /> : <Seen stepRun={stepRun} side="output" />}
      </section>
    </div>
  )
}
