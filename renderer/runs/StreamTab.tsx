import { Sparkles } from 'lucide-react'
import type { ReactNode } from 'react'
import { titleOf } from '#shared/flow/file/workflow.ts'
import { statusOf } from '#shared/run/queries.ts'
import type { Run, StepRun } from '#shared/run/state.ts'
import { asksAModel } from '#shared/steps/traits.ts'
import { useSelectedRun } from '../core/selected-run.ts'
import { Empty } from '../ui/Notice.tsx'
import { Scrolling } from '../ui/Scrolling.tsx'
import { StatusGlyph } from '../ui/StatusGlyph.tsx'

const MOST_FINISHED_SHOWN = 10

export function StreamTab({ run }: { run: Run }): ReactNode {
  const streams = useSelectedRun((shown) => shown.streams)
  const writers = [...run.nodes.values()].filter(
    (runNode): runNode is StepRun => runNode.kind === 'step' && !runNode.list && asksAModel(runNode.node.step),
  )
  const shown = [
    ...writers.filter(({ output }) => output).slice(-MOST_FINISHED_SHOWN),
    ...writers.filter(({ phase }) => phase === 'running'),
  ]
  if (shown.length === 0) {
    return (
      <Empty icon={Sparkles} title="Nothing is being written">
        An agent step’s text shows here as the model writes it.
      </Empty>
    )
  }
  return (
    <Scrolling className="stream">
      <div className="stack">
        {shown.map((stepRun) => (
          <article key={stepRun.path}>
            <h3 className="row">
              <StatusGlyph status={statusOf(stepRun)} />
              {titleOf(stepRun.node.step)}
              {stepRun.index !== undefined && <span className="muted">item {stepRun.index + 1}</span>}
            </h3>
            <p>{stepRun.output?.text ?? streams[stepRun.path]}</p>
          </article>
        ))}
      </div>
    </Scrolling>
  )
}
