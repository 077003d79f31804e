import { compile } from '../expr/expression.ts'
import { parseTemplate, textsIn } from '../expr/template.ts'
import type { WorkspaceInfo } from '../flow/check/workspace-info.ts'
import type { Step, Workflow } from '../flow/file/workflow.ts'
import { effectsOf } from '../flow/graph/outline.ts'
import { formatEffect, parseRule } from '../permissions/effects.ts'
import type { RunStart } from '../run/events.ts'
import { stepDefinitions } from '../steps/registry.ts'
import { asksAModel, asksAPerson, isGroup, keepsInput, usesInput } from '../steps/traits.ts'
import { type JsonObject, own, toText } from '../value.ts'

// What a workflow needs of a worker, since nobody is there to give it.

export interface WantedRule {
  rule: string
  /** It names one host, address, tool or script, or stays within one folder, so the run's data cannot widen it. */
  isNarrow: boolean
}

function withInputs(step: Step, inputs: JsonObject): Step {
  const fill = (text: string): string =>
    text.replace(/\{\{\s*inputs\.(\w+)\s*\}\}/g, (template, name) => toText(own(inputs, name) ?? template))
  const settings = Object.entries(step.settings).map(([key, value]) => [
    key,
    typeof value === 'string' ? fill(value) : value,
  ])
  return { ...step, settings: Object.fromEntries(settings) }
}

/** A rule for each thing that the steps would ask about. A template becomes a wildcard, unless it is one of the worker's own `inputs`. */
export function rulesWanted({ nodes }: Workflow, info: WorkspaceInfo, inputs: JsonObject = {}): WantedRule[] {
  const wanted = new Map<string, boolean>()
  for (const { kind, target: written } of nodes.flatMap((step) => effectsOf(withInputs(step, inputs), info))) {
    const target = written.replace(/\{\{.*?\}\}/gs, kind === 'write' ? '**' : '*').replace(/\*{3,}/g, '**')
    const rule = formatEffect({ kind, target })
    const isNarrow = !target.includes('*') || (kind === 'write' && /^[^*]+\//.test(target))
    if (kind !== 'read' && parseRule(rule)) wanted.set(rule, isNarrow)
  }
  return Array.from(wanted, ([rule, isNarrow]) => ({ rule, isNarrow }))
}

/** Those that a new worker begins with. */
export function rulesProposed(workflow: Workflow, info: WorkspaceInfo): string[] {
  return rulesWanted(workflow, info).flatMap(({ rule, isNarrow }) => (isNarrow ? rule : []))
}

function namesInput({ settings, input = null, for_each }: Step): boolean {
  try {
    const parts = [...textsIn([settings, input])].flatMap(([, text]) => parseTemplate(text))
    return [...parts, ...(for_each ? [compile(for_each)] : [])].some(
      (part) => typeof part !== 'string' && part.reads.some(({ path }) => path[0] === 'input'),
    )
  } catch {
    // What does not parse has a problem of its own.
    return false
  }
}

/** A model or a person has its instructions to go by, and a group or a gateway only hands the input on. */
function worksOnInput(step: Step): boolean {
  const hasInstructions = (asksAModel(step) || asksAPerson(step)) && step.settings.instructions !== undefined
  const handsOn = isGroup(step) || (keepsInput(step) && stepDefinitions[step.type].input === 'reads')
  return step.input === undefined && usesInput(step) && !hasInstructions && !handsOn
}

/** In doubt, they do. */
export function mayReadTrigger({ workflows }: Pick<RunStart, 'workflows'>): boolean {
  return /(\b|\\[nt])trigger\b/.test(JSON.stringify(workflows))
}

/** The first step that would work on the text which a run is started with. */
export function stepNeedingInput({ nodes, edges }: Workflow): Step | undefined {
  const reached = new Set(edges.flatMap(({ to, loop }) => (loop ? [] : to)))
  return nodes.find((step) => namesInput(step) || (!step.parent && !reached.has(step.id) && worksOnInput(step)))
}
