import { calledBy } from '../flow/graph/outline.ts'
import type { RunStart } from '../run/events.ts'
import { inputOf } from '../run/queries.ts'
import type { StepRun } from '../run/state.ts'
import { sourceFilesOf, touchedBy } from '../steps/traits.ts'
import { isSame, type JsonObject, toValue, type Value } from '../value.ts'
import { branchesOf, passesInputOn, requestOf } from './requests.ts'
import { sourceOf } from './staleness.ts'
import { withoutStockWording } from './stock-wording.ts'
import type { Recording, WorkflowTest } from './test-file.ts'
import { type Asked, exchangesOf, stepRunsOf, type TracedRun } from './traces.ts'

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
export function inUsersWords<T extends Asked>({ stock, ...call }: T): Omit<T, 'stock'> {
  const { system, prompt } = call
  return {
    ...call,
    ...(system !== undefined && { system: withoutStockWording(system, stock) }),
    ...(prompt !== undefined && { prompt: withoutStockWording(prompt, stock) }),
  }
}

function recordingOf(stepRun: StepRun, { traces }: TracedRun): Recording {
  const trace = traces.get(stepRun.path)
  const calls = exchangesOf(trace).map((call) => ('reply' in call ? inUsersWords(call) : call))
  const asked = calls.length > 0 ? { calls } : {}
  const output = trace?.result?.output
  const ending = output ? written(output) : stepRun.phase === 'failed' && { error: stepRun.failure?.message }
  // A pin, or a list, call or group that was reused whole, stands in for its step.
  const { step } = stepRun.node
  const holdsOthers =
    stepRun.index === undefined && step.for_each
      ? true
      : stepRun.settings && (stepRun.node.members || calledBy(step) !== undefined)
  const isWhole = stepRun.standIn === 'pinned' || (stepRun.standIn && holdsOthers)
  if (isWhole) return { ...asked, ...ending }
  const touches = touchedBy(step)
  if (touches === 'nothing' || !stepRun.settings || !ending) return asked

  const request: JsonObject = requestOf(stepRun)
  const isImplied = output && (touches === 'model' || (passesInputOn(stepRun) && isSame(output, inputOf(stepRun))))
  return { ...((touches === 'world' || request.model) && { request }), ...asked, ...(!isImplied && ending) }
}

/** The script that a step runs, as `skill/name`. */
export function scriptOf({ node: { step } }: StepRun): string | undefined {
  const [, skill, name] = sourceFilesOf(step).find(([kind]) => kind === 'script') ?? []
  return skill === undefined ? undefined : `${skill}/${name}`
}

/** A script is not run in a test, so its recording holds only while this is the same. */
export function scriptHashOf(start: RunStart, stepRun: StepRun): string | undefined {
  return scriptOf(stepRun) && sourceOf(start, stepRun.frame.name, stepRun.node.step.id)
}

export function testOf(traced: TracedRun): WorkflowTest {
  const { start, root, status } = traced.run
  const steps = Array.from(stepRunsOf(root)).flatMap((stepRun): [string, Recording][] => {
    const recording = recordingOf(stepRun, traced)
    if (stepRun.index === undefined && stepRun.visit === 0) {
      const script = stepRun.standIn !== 'pinned' && (stepRun.settings || stepRun.list) && scriptHashOf(start, stepRun)
      return [[stepRun.path, { type: stepRun.node.step.type, ...(script && { script }), ...recording }]]
    }
    return Object.keys(recording).length > 0 ? [[stepRun.path, recording]] : []
  })
  const { [start.workflow]: state, ...called } = start.state ?? {}
  const { output, error } = root.outcome ?? {}
  return {
    input: start.input,
    ...(start.data !== undefined && { data: start.data }),
    ...(Object.keys(start.inputs).length > 0 && { inputs: start.inputs }),
    run: start.facts,
    ...(state && { state }),
    ...(Object.keys(called).length > 0 && { called_state: called }),
    ...(start.trigger && { trigger: start.trigger }),
    steps: Object.fromEntries(steps),
    expect: {
      status: status as WorkflowTest['expect']['status'],
      branches: branchesOf(root),
      ...(output && written(output)),
      ...(error && { error }),
    },
  }
}
