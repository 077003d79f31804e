import { stepDefinitions } from '../../steps/registry.ts'
import { isPlain } from '../file/workflow.ts'
import type { GraphLink, GraphStep } from './graph.ts'

/** Whether links that nothing can turn aside lead along this one, all the way from a first step. */
function isSure(last: GraphLink): boolean {
  const links = new Set([last])
  for (const { link, from } of links) {
    const mayTurnAside =
      stepDefinitions[from.step.type].gateway === 'first' || from.outgoing.some((out) => out.link.error)
    if (!isPlain(link) || mayTurnAside) continue
    if (from.incoming.length === 0) return true
    for (const earlier of from.incoming) links.add(earlier)
  }
  return false
}

/** Whether a step's input is sure to be texts under headings, with no data. */
export function inputIsJoined({ step, incoming }: GraphStep): boolean {
  if (step.input !== undefined || step.for_each !== undefined || incoming.length === 0) return false
  const joins = ({ link, from }: GraphLink): boolean =>
    !link.error && from.step.skip_if === undefined && stepDefinitions[from.step.type].output === 'joined'
  return incoming.every(joins) || incoming.filter(isSure).length > 1
}
