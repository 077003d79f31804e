import { hasTemplate } from '../../expr/template.ts'
import { stepDefinitions } from '../../steps/registry.ts'
import { toText } from '../../value.ts'
import type { GraphLink, GraphStep } from './graph.ts'

function mayBringFile({ link, from: { step } }: GraphLink): boolean {
  if (link.error || link.carries === 'shown' || step.skip_if !== undefined) return true
  const { output, touches } = stepDefinitions[step.type]
  if (output === 'value') return hasTemplate(toText(step.settings.value ?? null))
  return touches !== 'model' && output !== 'joined' && output !== 'answer'
}

/** False where a step's input is sure to be text or plain data, such as what a model wrote. */
export function inputMayBeFile({ step, incoming }: GraphStep): boolean {
  if (step.input !== undefined) return hasTemplate(toText(step.input))
  return step.for_each !== undefined || incoming.length === 0 || incoming.some(mayBringFile)
}
