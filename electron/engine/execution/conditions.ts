import { present } from '#shared/errors.ts'
import { compile, follow, type Scope } from '#shared/expr/expression.ts'
import { spell } from '#shared/expr/reads.ts'
import { textWithFiles } from '#shared/files/record.ts'
import type { GraphLink } from '#shared/flow/graph/graph.ts'
import type { EventBody } from '#shared/run/events.ts'
import { atLimit, roundsLeft } from '#shared/run/routing.ts'
import type { StepRun, Verdict } from '#shared/run/state.ts'
import { stepDefinitions } from '#shared/steps/registry.ts'
import { clipped, excerpt } from '#shared/wording.ts'
import { Attachments } from '../../agents/attachments.ts'
import { helperModel, judge } from '../../agents/judge.ts'
import { contextOf } from './context.ts'
import { holds, stepScope } from './filling.ts'
import type { Job } from './job.ts'

/** A loop's condition is tried at its limit too, to tell whether the loop has run out or ended well. */
export async function decide(job: Job, stepRun: StepRun, test: GraphLink): Promise<EventBody> {
  const { taken, why } = await tryCondition(job, stepRun, test)
  const decided = { type: 'link.decided', path: stepRun.path, link: test.index, taken, why } as const
  const left = roundsLeft(stepRun, test)
  if (!taken || left > 1) return decided
  if (left === 1) return { ...decided, limit: 'reached' }
  return { ...decided, taken: false, why: `${atLimit(test)} ${why}`, limit: 'passed' }
}

async function tryCondition(job: Job, stepRun: StepRun, { link, index }: GraphLink): Promise<Verdict> {
  const output = present(stepRun.output)
  if (link.when !== undefined) {
    const scope = { ...stepScope(job.host.run, stepRun), output }
    const taken = await holds('when', link.when, scope, job)
    return { taken, why: `\`${excerpt(link.when, 120)}\` is ${taken}${valuesRead(link.when, scope)}.` }
  }
  const context = contextOf(job, stepRun)
  const { holds: taken, reply } = await judge(context, {
    name: `link:${index}`,
    label: `Link to ${link.to}`,
    role: 'You decide whether a condition holds for a text.',
    question: `Condition: ${link.if}`,
    text: textWithFiles(output),
    attachments: new Attachments(context),
    model: authorOf(stepRun) ?? helperModel(context),
  })
  return { taken, why: `The model said: ${reply}` }
}

/** The plain values that a condition read, which is most often why it came out as it did. */
function valuesRead(source: string, scope: Scope): string {
  const values = compile(source).reads.flatMap(({ path, tested }) => {
    const { value, depth } = follow(path, scope)
    if (tested || value === undefined || depth < path.length || (typeof value === 'object' && value !== null)) return []
    return `${spell(path)} is ${JSON.stringify(typeof value === 'string' ? clipped(value, 40) : value)}`
  })
  return values.length > 0 ? `, as ${[...new Set(values)].slice(0, 3).join(' and ')}` : ''
}

/** The model named by the step that wrote this output. A gateway or a skipped step only passes on what came to it. */
function authorOf(last: StepRun): string | undefined {
  let stepRun = last
  while (stepRun.passed || stepDefinitions[stepRun.node.step.type].gateway) {
    const [only, another] = stepRun.sources ?? []
    if (!only?.from || another) return undefined
    stepRun = only.from
  }
  const { model } = stepRun.settings ?? stepRun.node.step.settings
  return typeof model === 'string' ? model : undefined
}
