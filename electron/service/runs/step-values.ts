import type { StepDetail } from '#shared/api.ts'
import { showCalls } from '#shared/run/model-calls.ts'
import { inputOf } from '#shared/run/queries.ts'
import type { Run } from '#shared/run/state.ts'
import { type JsonObject, mapValues, type Value } from '#shared/value.ts'
import { shownData, shownValue } from './value-previews.ts'

/** What a part of a run got and gave, in full. The empty path is the run itself. */
export function valuesAt(run: Run, path: string): { input?: Value; output?: Value; settings?: JsonObject } {
  const part = run.parts.get(path)
  if (part?.started === undefined) return {}
  if (part.kind === 'frame') return { input: { text: part.input, data: part.inputData }, output: part.outcome?.output }
  return { input: inputOf(part), output: part.output, settings: part.settings }
}

export function detailAt(run: Run, path: string): StepDetail {
  const { input, output, settings } = valuesAt(run, path)
  return {
    input: input ? shownValue(input) : null,
    output: output ? shownValue(output) : null,
    settings: settings ? mapValues(settings, shownData) : null,
    calls: showCalls(run.modelCalls.get(path) ?? []),
  }
}
