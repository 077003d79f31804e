import { isError, type Problem } from '../flow/check/check.ts'
import type { Workflow } from '../flow/file/workflow.ts'
import { type GraphStep, graphOf, withGroups } from '../flow/graph/graph.ts'
import { stepDefinitions } from '../steps/registry.ts'
import { leadingTo } from './staleness.ts'

/**
 * The errors that stop a run. One that goes no further than the step `until` is not stopped by the settings of a step
 * that it leaves out, since it is how the data for those settings is come by.
 */
export function blockingErrors(problems: readonly Problem[], workflow: Workflow, until: string | undefined): Problem[] {
  const errors = problems.filter(isError)
  if (until === undefined || errors.length === 0) return errors
  const { byId } = graphOf(workflow)
  const last = byId.get(until)
  if (!last) return errors
  const needed = new Set(withGroups(last).flatMap((node) => [...leadingTo(node)]))
  // Any other group that runs at all runs whole.
  const around = withGroups(last).slice(1)
  const isLeftOut = (node: GraphStep): boolean => !needed.has(node) && (!node.group || around.includes(node.group))
  return errors.filter(({ path: [list], step, field }) => {
    const node = list === 'nodes' ? byId.get(step ?? '') : undefined
    if (!node || !withGroups(node).some(isLeftOut)) return true
    const { settings, calls, hasPreflight } = stepDefinitions[node.step.type]
    // These two are looked at before any step runs.
    if (calls?.(node.step.settings) !== undefined || hasPreflight?.(node.step.settings)) return true
    return !(Object.hasOwn(settings, field ?? '') || field === 'input' || field === 'for_each')
  })
}
