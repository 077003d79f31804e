import { compile } from '../../expr/expression.ts'
import type { Complain } from '../../schema/setting.ts'
import { stepDefinitions } from '../../steps/registry.ts'
import { asksAPerson } from '../../steps/traits.ts'
import { suggestion } from '../../wording.ts'
import { taskBehind } from '../edit/carrying.ts'
import { isAlways, isConditional, isPlain, type Link } from '../file/workflow.ts'
import { type GraphStep, goesBack } from '../graph/graph.ts'
import { mismatchesIn } from './comparisons.ts'
import { checkExpressions, type Site } from './expressions.ts'
import { inStep, moveTo, nearestValue, REMOVE, setKey } from './fixes.ts'
import { refuseSecrets } from './secrets.ts'

const ON_REJECT = /\.action\s*==\s*["']reject["']/
const LOOKS_LIKE_CEL = /\b(output|steps|inputs)[.[]\S|==|!=|&&|\|\|/

export function checkLink(link: Link, site: Site, complain: Complain, warn: Complain): void {
  const { graph, unread } = site
  for (const end of ['from', 'to'] as const) {
    if (graph.byId.has(link[end]) || unread.steps.has(link[end])) continue
    const ids = [...graph.byId.keys()]
    complain([end], `There is no step "${link[end]}".${suggestion(link[end], ids)}`, nearestValue(ids))
  }

  const [first, second] = (['when', 'if', 'default', 'error'] as const).filter((key) => link[key])
  if (second) complain([second], `A link can have "${first}" or "${second}", but not both.`)
  if (link.loop !== undefined && (link.default || link.error)) {
    complain(['loop'], 'A loop link can have "when" or "if", but not "default" or "error".')
  }
  if (link.if) refuseSecrets(link.if, (_, message) => complain(['if'], message))
  if (link.if && LOOKS_LIKE_CEL.test(link.if)) {
    const [tell, mend] = isExpression(link.if) ? [complain, moveTo('when', 'Make it a condition')] : [warn]
    tell(
      ['if'],
      'This looks like an expression, but "if" is a question for a model. Use "when" for an expression.',
      mend,
    )
  }

  const node = graph.byId.get(link.from)
  if (!node) return
  if (first && stepDefinitions[node.step.type].gateway === 'all' && (isConditional(link) || link.default)) {
    complain(
      [first],
      'A parallel gateway takes every link, so its links have no conditions. Use an inclusive one.',
      inStep(link.from, setKey('type', 'inclusive', 'Change to Some ways')),
    )
  }
  const own = link.carries && node.outgoing.find((other) => other.link === link)
  if (own && !taskBehind(own)) {
    complain(
      ['carries'],
      'Only a link that brings one person’s answer can have "carries", and not from a step with "for_each". Remove it.',
      REMOVE,
    )
  }
  const shutOut = second ? undefined : shutOutBy(link, node)
  if (shutOut) complain(first ? [first] : [], `This link is never taken, since ${shutOut}`)
  if (ignoresReject(link, node))
    complain(
      [],
      'This link is taken after Reject too. Make it the Otherwise link ("default: true"), or choose Always (when: "true").',
      setKey('default', true, 'Make it the Otherwise link'),
    )
  if (link.when) checkCondition(link.when, { ...site, node, inLink: true }, complain, warn)
}

/** Beside a link for Reject, one with no condition looks like the way for Approve. */
function ignoresReject(link: Link, { step, outgoing }: GraphStep): boolean {
  if (!isPlain(link) || !asksAPerson(step)) return false
  return outgoing.some((other) => !goesBack(other) && ON_REJECT.test(other.link.when ?? ''))
}

/** A model would only guess at what one gives. */
function isExpression(question: string): boolean {
  try {
    return compile(question).reads.some(({ path }) => path.length > 1)
  } catch {
    return false
  }
}

function checkCondition(when: string, site: Site, complain: Complain, warn: Complain): void {
  const warnOfShape: Complain = (_, ...said) => warn(['when'], ...said)
  const [expression] = checkExpressions(when, 'expression', { ...site, warnOfShape }, (_, ...said) =>
    complain(['when'], ...said),
  )
  for (const { message, isSpare, mend } of mismatchesIn(expression?.syntax, site))
    (isSpare ? warn : complain)(['when'], message, mend)
}

/** What another link of the same step does that leaves this one no chance, and the cure. */
function shutOutBy(link: Link, { step, outgoing }: GraphStep): string | undefined {
  const { gateway } = stepDefinitions[step.type]
  if (link.error || gateway === 'all' || (gateway !== 'first' && !link.default)) return undefined
  // A loop link gives way once it has reached its limit.
  const links = outgoing.filter((other) => other.link === link || !goesBack(other)).map((other) => other.link)
  if (gateway !== 'first') {
    const always = links.find((other) => other !== link && isAlways(other))
    return always && `the condition of the link to "${always.to}" always holds. Remove that condition, or this link.`
  }

  const earlier = links.slice(0, Math.max(0, links.indexOf(link)))
  const cure = 'Give this one a condition, or use All ways to take both.'
  if (link.default) {
    // Beside a route that always holds, the Otherwise link still names the step that Continue leads to.
    const other = earlier.find((one) => one.default)
    return other && `One way takes a single link, and the one to "${other.to}" is its Otherwise link. ${cure}`
  }
  if (isPlain(link)) {
    const other = links.find((one) => one.default) ?? earlier.find(isPlain)
    return other && `One way takes a single link, and if no condition holds that is the one to "${other.to}". ${cure}`
  }
  const isAlike = (one: Link): boolean => link.when !== undefined && one.when?.trim() === link.when.trim()
  const other = earlier.find((one) => isAlways(one) || isAlike(one))
  return (
    other &&
    `One way takes the first link that holds, and the one to "${other.to}" ${isAlways(other) ? 'always does. Put this one before it, or remove it.' : 'has the same condition. Change one of them, or use Some ways to take both.'}`
  )
}
