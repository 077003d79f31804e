import { Refusal } from '#shared/errors.ts'
import { compile, type Scope } from '#shared/expr/expression.ts'
import { type Template, template, valueOfTemplate } from '#shared/expr/template.ts'
import type { Step } from '#shared/flow/file/workflow.ts'
import { incomingOf, stepOf } from '#shared/run/queries.ts'
import type { Frame, Run, StepRun } from '#shared/run/state.ts'
import { gaveNull, withoutNulls } from '#shared/schema/nulls.ts'
import type { SecretMention } from '#shared/secrets.ts'
import { stepDefinitions } from '#shared/steps/registry.ts'
import { deliversInput } from '#shared/steps/traits.ts'
import type { Json, JsonObject, Value } from '#shared/value.ts'
import { described, excerpt } from '#shared/wording.ts'
import { evaluate } from './expressions.ts'
import type { Job } from './job.ts'
import { refuseOversized, withinLimit } from './sizes.ts'

// Expressions and templates, worked out against the state of a run.

/** With no `reader`, every step can be read. */
export function frameScope({ start }: Run, frame: Frame, reader?: StepRun): Scope {
  const { graph, results } = frame
  const get = (id: string): Value | undefined => {
    const node = graph.byId.get(id)
    return node && (!reader || node === reader.node || graph.mayRead(reader.node, node))
      ? results[node.index]
      : undefined
  }
  const names = (): string[] => [...graph.byId.keys()].filter(get)
  return { input: frame.input, inputs: frame.inputs, run: start.facts, steps: { get, names } }
}

export function stepScope(run: Run, stepRun: StepRun): Scope {
  const scope = frameScope(run, stepRun.frame, stepRun)
  scope.incoming = incomingOf(stepRun)
  scope.round = stepRun.round
  if (stepRun.index !== undefined) {
    scope.index = stepRun.index
    scope.item = stepOf(stepRun).list?.values[stepRun.index]
  }
  return scope
}

export async function fill(
  { expressions, fill }: Template,
  scope: Scope,
  job: Job,
  mentions?: SecretMention[],
): Promise<Json> {
  const results: Json[] = []
  for (const expression of expressions) {
    const result = evaluate(expression, scope, job)
    results.push(result instanceof Promise ? await result : result)
  }
  refuseOversized(results)
  return fill(results, mentions)
}

export async function holds(key: string, source: string, scope: Scope, job: Job): Promise<boolean> {
  const result = await evaluate(compile(source), scope, job)
  if (typeof result === 'boolean') return result
  throw new Refusal(`"${key}" needs true or false, but \`${excerpt(source)}\` gave ${described(result)}.`)
}

const templates = new WeakMap<Step, { settings: [string, Template][]; input: Template | undefined }>()

/** A step's settings and its own `input`, with their templates filled in. */
export async function fillStep(
  step: Step,
  scope: Scope,
  job: Job,
): Promise<{ settings: JsonObject; input?: Value; secrets?: SecretMention[] }> {
  const prepared = templates.get(step) ?? {
    input: step.input === undefined ? undefined : template(step.input, 'typed'),
    settings: Object.entries(step.settings).flatMap(([key, value]): [string, Template][] => {
      const { evaluation, syntax } = stepDefinitions[step.type].settings[key] ?? {}
      if (!evaluation || evaluation === 'expression') return []
      return [[key, template(value, syntax?.(step.settings) ?? evaluation, [key])]]
    }),
  }
  templates.set(step, prepared)

  const filled = { ...step.settings }
  // The check allows a secret only in the settings that take one.
  const secrets: SecretMention[] = []
  for (const [key, setting] of prepared.settings) filled[key] = await fill(setting, scope, job, secrets)
  const settings = withoutNulls(stepDefinitions[step.type].settings, filled, secrets)
  const given = prepared.input ? await fill(prepared.input, scope, job) : null
  // All that the links brought would be saved or sent in its place.
  if (prepared.input && given === null && deliversInput(stepDefinitions[step.type])) throw gaveNull(['input'])
  const input = given !== null && withinLimit(valueOfTemplate(step.input, given))
  return { settings, ...(input && { input }), ...(secrets.length > 0 && { secrets }) }
}
