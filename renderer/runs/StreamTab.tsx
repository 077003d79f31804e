import { Sparkles } from 'lucide-react'
import type { ReactNode } from 'react'
import { titleOf } from '#shared/flow/file/workflow.ts'
import { AFTER_REMARK, reasoningKey } from '#shared/run/model-calls.ts'
import { statusOf } from '#shared/run/queries.ts'
import type { Run, StepRun } from '#shared/run/state.ts'
import { asksAModel } from '#shared/steps/traits.ts'
import { isObject } from '#shared/value.ts'
import { useSelectedRun } from '../core/selected-run.ts'
import { Empty } from '../ui/Notice.tsx'
import { Scrolling } from '../ui/Scrolling.tsx'
import { StatusGlyph } from '../ui/StatusGlyph.tsx'

const MOST_FINISHED_SHOWN = 10

/** That of the step's own replies, and not of its judges. */
function keptReasoning({ modelCalls }: Run, path: string): string {
  return (modelCalls.get(path) ?? [])
    .flatMap(
      ({ name, value }) => (name.includes(':model:') && isObject(value) && !value.fault && value.reasoning) || [],
    )
    .join(AFTER_REMARK)
}

interface WriterProps {
  run: Run
  stepRun: StepRun
  streams: Record<string, string>
}

function Writer({ run, stepRun, streams }: WriterProps): ReactNode {
  const { path, output, index, node } = stepRun
  const text = output?.text ?? streams[path]
  const reasoning = (output ? keptReasoning(run, path) : streams[reasoningKey(path)])?.trim()
  return (
    <article>
      <h3 className="row">
        <StatusGlyph status={statusOf(stepRun)} />
        {titleOf(node.step)}
        {index !== undefined && <span className="muted">item {index + 1}</span>}
      </h3>
      {reasoning && (
        <details className="disclosure reasoning muted" open={!text}>
          <summary>Reasoning</summary>
          <p>{reasoning}</p>
        </details>
      )}
      <p>{text}</p>
    </article>
  )
}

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
          <Writer key={stepRun.path} run={run} stepRun={stepRun} streams={streams} />
        ))}
      </div>
    </Scrolling>
  )
}
