import type { StepDetail } from '#shared/api.ts'
import type { LogEntry } from '#shared/run/log.ts'
import { showCalls } from '#shared/run/model-calls.ts'
import { inputOf } from '#shared/run/queries.ts'
import type { Run } from '#shared/run/state.ts'
import { type JsonObject, mapValues, type Value } from '#shared/value.ts'
import { previewData, previewValue } from './value-previews.ts'

/** What a part of a run got and gave, in full. The empty path is the run itself. */
export function valuesAt(run: Run, path: string): { input?: Value; output?: Value; settings?: JsonObject } {
  const runNode = run.nodes.get(path)
  if (runNode?.started === undefined) return {}
  if (runNode.kind === 'frame')
    return { input: { text: runNode.input, data: runNode.inputData }, output: runNode.outcome?.output }
  return { input: inputOf(runNode), output: runNode.output, settings: runNode.settings }
}

export function detailAt(run: Run, path: string, log: readonly LogEntry[] = []): StepDetail {
  const { input, output, settings } = valuesAt(run, path)
  return {
    input: input ? previewValue(input) : null,
    output: output ? previewValue(output) : null,
    settings: settings ? mapValues(settings, previewData) : null,
    calls: showCalls(run.modelCalls.get(path) ?? []),
    notices: log.flatMap(({ step, type, message }) => (step === path && type === 'notice' ? message : [])),
  }
}
