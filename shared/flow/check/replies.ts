import type { Complain } from '../../schema/setting.ts'
import { answersCaller, hasUsualTools } from '../../steps/traits.ts'
import { own } from '../../value.ts'
import type { Step } from '../file/workflow.ts'
import { type GraphStep, withGroups } from '../graph/graph.ts'
import { calledThrough } from '../graph/outline.ts'
import type { Site } from './expressions.ts'
import { setTo } from './fixes.ts'

const RISK = 'With the usual ones, whoever gets the reply could talk it into reading any file of the workspace.'

/** Whoever words the request can steer a model, so tools that nobody chose must not feed the reply to them. */
export function checkToolsBeforeReply(node: GraphStep, { graph, info }: Site, complain: Complain): void {
  function calledWith(step: Step, trait: 'hasUsualTools' | 'answersCaller'): string | undefined {
    return calledThrough(step, info).find((name) => own(info.workflows, name)?.[trait])
  }
  const inside = calledWith(node.step, 'hasUsualTools')
  if (!inside && !hasUsualTools(node.step)) return
  const reachesCaller = graph.steps.some(
    (reply) =>
      (answersCaller(reply.step) || calledWith(reply.step, 'answersCaller')) &&
      withGroups(node).some((one) => graph.mayRead(reply, one)),
  )
  if (!reachesCaller) return
  if (inside) complain(['workflow'], `Choose the tools of each Agent step in /${inside}. ${RISK}`)
  else complain(['tools'], `Choose this step’s tools. ${RISK}`, setTo([], 'Give it no tools'))
}
