import type { Complain } from '../../schema/setting.ts'
import { stepDefinitions } from '../../steps/registry.ts'
import { type Graph, type GraphStep, withGroups } from '../graph/graph.ts'
import { setTo } from './fixes.ts'

/** Whoever words the request can steer a model, so tools that nobody chose must not feed the reply to them. */
export function checkToolsBeforeReply(node: GraphStep, graph: Graph, complain: Complain): void {
  const { type, settings } = node.step
  if (!stepDefinitions[type].agent?.inheritsTools || settings.tools || settings.agent) return
  const reachesCaller = graph.steps.some(
    (reply) =>
      stepDefinitions[reply.step.type].answersCaller && withGroups(node).some((one) => graph.mayRead(reply, one)),
  )
  if (reachesCaller)
    complain(
      ['tools'],
      'Choose this step’s tools. With the usual ones, whoever gets the reply could talk it into reading any file of the workspace.',
      setTo([], 'Give it no tools'),
    )
}
