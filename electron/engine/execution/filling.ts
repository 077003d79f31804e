import { Refusal } from '#shared/errors.ts'
import { compile, type Scope } from '#shared/expr/expression.ts'
import { type Template, template, valueOfTemplate } from '#shared/expr/template.ts'
import type { Step } from '#shared/flow/file/workflow.ts'
import { incomingOf, itemOf } from '#shared/run/queries.ts'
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
  scope.incoming = incomingOf(stepRun)
  let round: number | undefined
  for (let around: StepRun | undefined = stepRun; around; around = around.frame.group) {
    if (around.node.loop) round ??= around.round
    if (around.index === undefined || scope.parent_item !== undefined) continue
    if (scope.index !== undefined) scope.parent_item = itemOf(around)
    else {
      scope.index = around.index
      scope.item = itemOf(around)
    }
  }
  scope.round = round ?? 0
  return scope
}

/** It gives a promise only if an expression takes long. `results` has those that are worked out already. */
export function fill(
  prepared: Template,
  scope: Scope,
  job: Job,
  mentions?: SecretMention[],
  results: Json[] = [],
): Json | Promise<Json> {
  for (let next = prepared.expressions[results.length]; next; next = prepared.expressions[results.length]) {
    const result = evaluate(next, scope, job)
    if (result instanceof Promise)
      return result.then((late) => fill(prepared, scope, job, mentions, [...results, late]))
    results.push(result)
  }
  refuseOversized(results)
  return prepared.fill(results, mentions)
}

export async function holds(key: string, source: string, scope: Scope, job: Job): Promise<boolean> {
  const result = await evaluate(compile(source), scope, job)
  if (typeof result === 'boolean') return result
  throw new Refusal(`"${key}" needs true or false, but \`${excerpt(source)}\` gave ${described(result)}.`)
}

interface StepTemplates {
  written: JsonObject
  settings: { key: string; prepared: Template }[]
  input: Template | undefined
}

const templates = new WeakMap<Step, StepTemplates>()

function prepareTemplates(step: Step): StepTemplates {
  const found: StepTemplates = {
    // A group's `result` is worked out after its members.
    written: isGroup(step) ? {} : step.settings,
    settings: [],
    input: step.input === undefined ? undefined : template(step.input, 'typed'),
  }
  for (const key in found.written) {
    const { evaluation, syntax, perItem } = stepDefinitions[step.type].settings[key] ?? {}
    if (!evaluation || evaluation === 'expression' || perItem) continue
    const kind = syntax?.(step.settings) ?? evaluation
    found.settings.push({ key, prepared: template(found.written[key] ?? null, kind, [key]) })
  }
  templates.set(step, found)
  return found
}

type Filled = { settings: JsonObject; input?: Value; secrets?: SecretMention[] }

/** A step's settings and its own `input`, with their templates filled in. */
export async function fillStep(step: Step, scope: Scope, job: Job): Promise<Filled> {
  const { written, settings, input } = templates.get(step) ?? prepareTemplates(step)
  const definition = stepDefinitions[step.type]
  const values = { ...written }
  // The check allows a secret only in the settings that take one.
  const secrets: SecretMention[] = []
  for (const { key, prepared } of settings) {
    const value = fill(prepared, scope, job, secrets)
    values[key] = value instanceof Promise ? await value : value
  }
  const filled: Filled = { settings: withoutNulls(definition.settings, values, secrets) }
  const given = input ? await fill(input, scope, job) : null
  if (given !== null) filled.input = withinLimit(valueOfTemplate(step.input, given))
  // All that the links brought would be saved or sent in its place.
  else if (input && deliversInput(definition)) throw gaveNull(['input'])
  if (secrets.length > 0) filled.secrets = secrets
  return filled
}
