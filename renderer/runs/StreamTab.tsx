import { Sparkles } from 'lucide-react'
import type { ReactNode } from 'react'
import { titleOf } from '#shared/flow/file/workflow.ts'
import { statusOf } from '#shared/run/queries.ts'
import type { Run, Work } from '#shared/run/state.ts'
import { stepDefinitions } from '#shared/steps/registry.ts'
import { Empty } from '../ui/Notice.tsx'
import { Scrolling } from '../ui/Scrolling.tsx'
import { StatusGlyph } from '../ui/StatusGlyph.tsx'
import { useShownRun } from './shown-run.ts'

const MOST_FINISHED_SHOWN = 10

export function StreamTab({ run }: { run: Run }): ReactNode {
  const streams = useShownRun((shown) => shown.streams)
  const writers = [...run.parts.values()].filter(
    (part): part is Work =>
      part.kind === 'work' && !part.list && stepDefinitions[part.node.step.type].group === 'Agents',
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
        {shown.map((work) => (
          <article key={work.path}>
            <h3 className="row">
              <StatusGlyph status={statusOf(work)} />
              {titleOf(work.node.step)}
              {work.index !== undefined && <span className="muted">item {work.index + 1}</span>}
            </h3>
            <p>{work.output?.text ?? streams[work.path]}</p>
          </article>
        ))}
      </div>
    </Scrolling>
  )
}
