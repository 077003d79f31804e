import { isPlain } from '../flow/file/workflow.ts'
import { goesBack } from '../flow/graph/graph.ts'
import { inputOf } from '../run/queries.ts'
import type { Frame, StepRun } from '../run/state.ts'
import { passesOn, usesInput } from '../steps/input-use.ts'
import { stepDefinitions } from '../steps/registry.ts'
import { type JsonObject, toValue } from '../value.ts'
import { stepRunsOf } from './traces.ts'

// How a test treats each type of step. It is the same when a run is saved and when it is replayed.

const SELF_CONTAINED = new Set(['set', 'stop', 'accumulate', 'function', 'timer', 'workflow'])
const ASKS_A_MODEL = new Set(['agent', 'refine', 'summarize', 'extract', 'browser'])

/**
 * A test runs a step that touches nothing as it is, and a model's step with its calls answered. Any other type is
 * never run: its whole request is compared and answered.
 */
export function treatmentOf({ node: { step } }: StepRun): 'runs' | 'converses' | 'answered' {
  const { type, settings } = step
  if (ASKS_A_MODEL.has(type)) return 'converses'
  const isPure = SELF_CONTAINED.has(type) || stepDefinitions[type].gateway || (type === 'data' && !settings.database)
  return isPure ? 'runs' : 'answered'
}

export function passesInputOn({ node }: StepRun): boolean {
  return passesOn(node.step.type)
}

/** What a step asks of the world, beside its prompts. Secrets are in it by their names alone. */
export function requestOf(stepRun: StepRun): JsonObject {
  const { settings = {} } = stepRun
  if (treatmentOf(stepRun) === 'converses') return settings.model === undefined ? {} : { model: settings.model }
  const { text, data } = inputOf(stepRun)
  // A .csv is written from the data, which may have changed where the text has not.
  const hasOwnData = stepRun.node.step.type === 'save_file' && data !== null && toValue(data).text !== text
  return {
    ...settings,
    ...(usesInput(stepRun.node.step.type, settings) && text !== '' && { input: text }),
    ...(hasOwnData && { input_data: data }),
  }
}

/** The links that were taken and might not have been, in every round and called workflow. */
export function branchesOf(root: Frame, nameOf: (stepRun: StepRun) => string = ({ path }) => path): string[] {
  return Array.from(stepRunsOf(root)).flatMap((stepRun) =>
    (stepRun.sources ?? []).flatMap(({ from }) => {
      const links = from?.node.outgoing.filter(({ to }) => to === stepRun.node) ?? []
      const isChoice = from && stepDefinitions[from.node.step.type].gateway === 'first'
      return from && (isChoice || links.some((link) => goesBack(link) || !isPlain(link.link)))
        ? `${nameOf(from)} -> ${nameOf(stepRun)}`
        : []
    }),
  )
}
