import { Refusal } from '#shared/errors.ts'
import type { StepContext } from '#shared/run/context.ts'
import { helperModel, judge } from './judge.ts'
import { lines, type Prompt, paragraphs, stock } from './prompt.ts'

export type Rule = { name: string; action: 'block' | 'revise' | 'warn'; text: string }

const ROLE = 'You decide whether a text keeps to a rule. Yes means that it does.'

interface Judging<T> {
  rules: Rule[]
  /** Judges where the settings name no model. */
  model: string | undefined
  revise(request: Prompt): Promise<T>
}

/** The answer that may go on: the first, or else its one revision, which every rule judges afresh. */
export async function underRules<T extends { text: string }>(
  context: StepContext,
  first: T,
  { rules, model, revise }: Judging<T>,
): Promise<T> {
  async function brokenBy({ text }: T, round: number): Promise<(Rule & { reason: string })[]> {
    const broken = []
    for (const rule of rules) {
      const { holds, reason } = await judge(context, {
        name: `rule:${round}:${rule.name}`,
        label: `Rule "${rule.name}"`,
        role: ROLE,
        question: `Rule: ${rule.text}`,
        text,
        model: helperModel(context) ?? model,
      })
      if (holds) continue
      if (rule.action === 'block') throw new Refusal(`The rule "${rule.name}" blocked the answer: ${reason}`)
      broken.push({ ...rule, reason })
    }
    return broken
  }

  let [answer, broken] = [first, await brokenBy(first, 1)]
  const toMend = broken.filter(({ action }) => action === 'revise')
  if (toMend.length > 0) {
    for (const { name, reason } of toMend)
      context.note(`revise:${name}`, 'notice', `The rule "${name}" asks for a revision: ${reason}`)
    const reasons = toMend.map(({ reason }) => `- ${reason}`).join('\n')
    answer = await revise(
      paragraphs(lines(stock('Your answer was turned down:'), reasons), stock('Give the whole answer again, mended.')),
    )
    broken = await brokenBy(answer, 2)
  }
  for (const { name, reason } of broken)
    context.note(`warning:${name}`, 'warning', `The answer breaks the rule "${name}": ${reason}`)
  return answer
}
