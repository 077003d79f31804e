import { calledBy } from '../flow/graph/outline.ts'
import type { RunStart } from '../run/events.ts'
import { inputOf } from '../run/queries.ts'
import type { Work } from '../run/state.ts'
import { isSame, type JsonObject, toValue, type Value } from '../value.ts'
import { branchesOf, passesInputOn, requestOf, treatmentOf } from './requests.ts'
import { sourceOf } from './staleness.ts'
import { withoutStockWording } from './stock-wording.ts'
import type { Recording, WorkflowTest } from './test-file.ts'
import { type Asked, exchangesOf, type TracedRun, worksOf } from './traces.ts'

/** Text that is only its data again is left out. */
function written({ text, data }: Value): Pick<Recording, 'output' | 'data'> {
  if (data === null) return { output: text }
  return isSame(toValue(data), { text, data }) ? { data } : { output: text, data }
}

export function valueIn({ output, data = null }: Pick<Recording, 'output' | 'data'>): Value | undefined {
  if (output !== undefined) return { text: output, data }
  return data === null ? undefined : toValue(data)
}

/** A call as a test holds and compares it. */
export function inUsersWords<T extends Asked>(call: T): T {
  const { system, prompt } = call
  return {
    ...call,
    ...(system !== undefined && { system: withoutStockWording(system) }),
    ...(prompt !== undefined && { prompt: withoutStockWording(prompt) }),
  }
}

function recordingOf(work: Work, { traces }: TracedRun): Recording {
  const trace = traces.get(work.path)
  const calls = exchangesOf(trace).map((call) => ('reply' in call ? inUsersWords(call) : call))
  const asked = calls.length > 0 ? { calls } : {}
  const output = trace?.result?.output
  const ending = output ? written(output) : work.phase === 'failed' && { error: work.error }
  // A pin, or a list or call that was reused whole, stands in for its step.
  const { step } = work.node
  const holdsOthers = work.index === undefined && step.for_each ? true : work.settings && calledBy(step) !== undefined
  const isWhole = work.standIn === 'pinned' || (work.standIn && holdsOthers)
  if (isWhole) return { ...asked, ...ending }
  const treatment = treatmentOf(work)
  if (treatment === 'runs' || !work.settings || !ending) return asked

  const request: JsonObject = requestOf(work)
  const isImplied = output && (treatment === 'converses' || (passesInputOn(work) && isSame(output, inputOf(work))))
  return { ...((treatment === 'answered' || request.model) && { request }), ...asked, ...(!isImplied && ending) }
}

/** A script is not run in a test, so its recording holds only while this is the same. */
export function scriptHashOf(start: RunStart, { frame, node: { step } }: Work): string | undefined {
  return step.type === 'script' ? sourceOf(start, frame.name, step.id) : undefined
}

export function testOf(traced: TracedRun): WorkflowTest {
  const { start, root, status } = traced.run
  const steps = Array.from(worksOf(root)).flatMap((work): [string, Recording][] => {
    const recording = recordingOf(work, traced)
    if (work.index === undefined && work.visit === 0) {
      const script = work.standIn !== 'pinned' && (work.settings || work.list) && scriptHashOf(start, work)
      return [[work.path, { type: work.node.step.type, ...(script && { script }), ...recording }]]
    }
    return Object.keys(recording).length > 0 ? [[work.path, recording]] : []
  })
  const { output, error } = root.outcome ?? {}
  return {
    input: start.input,
    ...(Object.keys(start.inputs).length > 0 && { inputs: start.inputs }),
    run: start.facts,
    steps: Object.fromEntries(steps),
    expect: {
      status: status as WorkflowTest['expect']['status'],
      branches: branchesOf(root),
      ...(output && written(output)),
      ...(error && { error }),
    },
  }
}
