import { Refusal } from '#shared/errors.ts'
import { compile, type Scope } from '#shared/expr/expression.ts'
import { type Template, template, valueOfTemplate } from '#shared/expr/template.ts'
import type { Step } from '#shared/flow/file/workflow.ts'
import { incomingOf, itemOf, withGroupRuns } from '#shared/run/queries.ts'
import type { Frame, Run, StepRun } from '#shared/run/state.ts'
import { stateOf } from '#shared/run/workflow-state.ts'
import { gaveNull, withoutNulls } from '#shared/schema/nulls.ts'
import type { SecretMention } from '#shared/secrets.ts'
import { stepDefinitions } from '#shared/steps/registry.ts'
import { deliversInput, isGroup } from '#shared/steps/traits.ts'
import type { Json, JsonObject, Value } from '#shared/value.ts'
import { described, excerpt } from '#shared/wording.ts'
import { evaluate } from './expressions.ts'
import type { Job } from './job.ts'
import { refuseOversized, withinLimit } from './sizes.ts'

// Expressions and templates, worked out against the state of a run.

/** With no `reader`, every step of the frame can be read. Members read what their group may, too. */
export function frameScope(run: Run, frame: Frame, reader?: StepRun): Scope {
  const { start } = run
  const { graph } = frame
  const get = (id: string): Value | undefined => {
    const node = graph.byId.get(id)
    let [holder, from]: [Frame, StepRun | undefined] = [frame, reader]
    while (holder.group && holder.level.group !== node?.group) [holder, from] = [holder.group.frame, holder.group]
    if (!node || holder.level.group !== node.group) return undefined
    return !from || node === from.node || graph.mayRead(from.node, node) ? holder.results[node.index] : undefined
  }
  const names = (): string[] => [...graph.byId.keys()].filter(get)
  return {
    input: frame.input,
    inputs: frame.inputs,
    run: start.facts,
    state: stateOf(run, frame),
    trigger: start.trigger ?? null,
    steps: { get, names },
  }
}

/** `round` is that of the nearest loop around a step, and `item` that of the nearest list. */
export function stepScope(run: Run, stepRun: StepRun): Scope {
  const scope = frameScope(run, stepRun.frame, stepRun)
  const around = withGroupRuns(stepRun)
  const [item, outer] = around.filter(({ index }) => index !== undefined)
  scope.incoming = incomingOf(stepRun)
  scope.round = around.find(({ node }) => node.loop)?.round ?? 0
  if (item) {
    scope.index = item.index
    scope.item = itemOf(item)
  }
  if (outer) scope.parent_item = itemOf(outer)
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
  // A group's `result` is worked out after its members.
  const written = isGroup(step) ? {} : step.settings
  const prepared = templates.get(step) ?? {
    input: step.input === undefined ? undefined : template(step.input, 'typed'),
    settings: Object.entries(written).flatMap(([key, value]): [string, Template][] => {
      const { evaluation, syntax, perItem } = stepDefinitions[step.type].settings[key] ?? {}
      if (!evaluation || evaluation === 'expression' || perItem) return []
      return [[key, template(value, syntax?.(step.settings) ?? evaluation, [key])]]
    }),
  }
  templates.set(step, prepared)

  const filled = { ...written }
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
