import { isPlain } from '../flow/file/workflow.ts'
import { goesBack } from '../flow/graph/graph.ts'
import { inputOf, workflowFrameOf } from '../run/queries.ts'
import type { Frame, StepRun } from '../run/state.ts'
import { stepDefinitions } from '../steps/registry.ts'
import { asksAModel, usesInput } from '../steps/traits.ts'
import { isSame, type JsonObject, toValue } from '../value.ts'
import { stepRunsOf } from './traces.ts'

// What a test compares. It is the same when a run is saved and when it is replayed.

export function passesInputOn({ node }: StepRun): boolean {
  return stepDefinitions[node.step.type].output === 'input'
}

/** What a step asks of the world, beside its prompts. Secrets are in it by their names alone. */
export function requestOf(stepRun: StepRun): JsonObject {
  const { settings = {} } = stepRun
  const { type } = stepRun.node.step
  if (asksAModel({ type })) return settings.model === undefined ? {} : { model: settings.model }
  const { text, data } = inputOf(stepRun)
  // A .csv is written from the data, which may have changed where the text has not.
  const { input, inputData } = workflowFrameOf(stepRun.frame)
  const isFromText = toValue(data).text === text || (text === input && isSame(data, inputData))
  const hasOwnData = stepDefinitions[type].input === 'saves' && data !== null && !isFromText
  return {
    ...settings,
    ...(usesInput({ type, settings }) && text !== '' && { input: text }),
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
