import { messageOf, Refusal } from '#shared/errors.ts'
import { evaluate, type Scope } from '#shared/expr/expression.ts'
import { template } from '#shared/expr/template.ts'
import { type RunStart, triggerOf } from '#shared/run/events.ts'
import { asSubject, isNamedAsSecret, subjectOfInput } from '#shared/run/subject.ts'
import { triggerDefinitions } from '#shared/triggers/registry.ts'
import { type Json, mapValues, own, toText } from '#shared/value.ts'
import { redactData, redactText } from '../../agents/redaction.ts'
import { withinTime } from './expressions.ts'

function filled(written: string, { input, inputs, facts, trigger, state, workflow }: RunStart): string {
  const scope: Scope = {
    input: redactText(input),
    inputs: mapValues(inputs, (value, name) => (isNamedAsSecret(name) ? '[redacted]' : redactData(value, name))),
    run: facts,
    trigger: redactData(trigger ?? null),
    state: own(state ?? {}, workflow) ?? {},
    steps: { get: () => undefined, names: () => [] },
  }
  const { expressions, fill } = template(written, 'text')
  const results = expressions.map((expression) => {
    let result: Json = null
    const work = (): void => {
      result = evaluate(expression, scope)
    }
    if (!expression.loops) work()
    else if (!withinTime(work)) throw new Refusal('It takes too long.')
    return result
  })
  return asSubject(toText(fill(results) ?? ''))
}

function usualSubject(start: RunStart): string {
  const kind = triggerOf(start)?.trigger
  return asSubject((kind && triggerDefinitions[kind].subject?.(start)) ?? '') || subjectOfInput(start)
}

/** A subject is only a label, so a template that fails does not keep the run from starting. */
export function withSubject(start: RunStart): RunStart {
  const written = own(start.workflows, start.workflow)?.subject
  try {
    return { ...start, subject: (written && filled(written, start)) || usualSubject(start) }
  } catch (error) {
    return { ...start, subject: usualSubject(start), subjectFault: messageOf(error) }
  }
}
