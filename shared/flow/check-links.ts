import { stepDefinitions } from '../steps/registry.ts'
import { suggestion } from '../wording.ts'
import { checkExpressions, type Site } from './check-expressions.ts'
import { refuseSecrets } from './check-secrets.ts'
import type { Complain } from './setting.ts'
import { isConditional, type Link } from './workflow.ts'

const LOOKS_LIKE_CEL = /\b(output|steps|inputs)[.[]\S|==|!=|&&|\|\|/

export function checkLink(link: Link, site: Site, complain: Complain, warn: Complain): void {
  const { graph, unread } = site
  for (const end of ['from', 'to'] as const) {
    if (graph.byId.has(link[end]) || unread.steps.has(link[end])) continue
    complain([end], `There is no step "${link[end]}".${suggestion(link[end], [...graph.byId.keys()])}`)
  }

  const [first, second] = (['when', 'if', 'default', 'error'] as const).filter((key) => link[key])
  if (second) complain([second], `A link can have "${first}" or "${second}", but not both.`)
  if (link.loop !== undefined && (link.default || link.error)) {
    complain(['loop'], 'A loop link can have "when" or "if", but not "default" or "error".')
  }
  if (link.if) refuseSecrets(link.if, (_, message) => complain(['if'], message))
  if (link.if && LOOKS_LIKE_CEL.test(link.if)) {
    warn(['if'], 'This looks like an expression, but "if" is a question for a model. Use "when" for an expression.')
  }

  const node = graph.byId.get(link.from)
  if (!node) return
  if (first && stepDefinitions[node.step.type].gateway === 'all' && (isConditional(link) || link.default)) {
    complain([first], 'A parallel gateway takes every link, so its links have no conditions. Use an inclusive one.')
  }
  if (link.when)
    checkExpressions(link.when, 'expression', { ...site, node, inLink: true }, (_, message) =>
      complain(['when'], message),
    )
}
