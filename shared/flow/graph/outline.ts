import type { Connections } from '../../connections/connection.ts'
import { hasTemplate } from '../../expr/template.ts'
import { type Effect, formatEffect } from '../../permissions/effects.ts'
import { stepDefinitions } from '../../steps/registry.ts'
import { answersCaller, hasUsualTools, operationsOf, ownEffects, sourceFilesOf } from '../../steps/traits.ts'
import { isSame, type Json, own } from '../../value.ts'
import type { Outline, WorkspaceInfo } from '../check/workspace-info.ts'
import type { Step, Workflow } from '../file/workflow.ts'

export function calledBy({ type, settings }: Step): string | undefined {
  return stepDefinitions[type].calls?.(settings)
}

function modulesOf(step: Step): string[] {
  return sourceFilesOf(step).flatMap(([kind, name]) => (kind === 'module' ? name : []))
}

/** What other workflows need to know of this one. */
export function outlineOf({ inputs = [], nodes }: Workflow, connections?: Connections): Outline {
  return {
    inputs,
    calls: [...new Set(nodes.flatMap((step) => calledBy(step) ?? []))],
    modules: [...new Set(nodes.flatMap(modulesOf))],
    operations: [...new Set(nodes.flatMap(operationsOf))],
    effects: nodes.flatMap((step) => ownEffects(step, connections)),
    hasUsualTools: nodes.some(hasUsualTools),
    answersCaller: nodes.some(answersCaller),
  }
}

/** These workflows and all that they call, however indirectly. */
export function withCalled(names: readonly string[], info: WorkspaceInfo): string[] {
  const found = new Set(names)
  for (const name of found) for (const called of own(info.workflows, name)?.calls ?? []) found.add(called)
  return [...found]
}

/** The workflow that a step calls, and all that this calls in turn. */
export function calledThrough(step: Step, info: WorkspaceInfo): string[] {
  const called = calledBy(step)
  return withCalled(called ? [called] : [], info)
}

/** What a step can do, through the workflows that it calls too. */
export function effectsOf(step: Step, info: WorkspaceInfo): Effect[] {
  const indirect = calledThrough(step, info).flatMap((name) => own(info.workflows, name)?.effects ?? [])
  return [...ownEffects(step, info.connections), ...indirect]
}

/** An effect whose target only the run can tell is listed as its bare kind. */
export function listEffect(effect: Effect): string {
  return hasTemplate(effect.target) ? effect.kind : formatEffect(effect)
}

/** Positions, titles, subjects, labels, notes and descriptions are no part of what a workflow does. */
export function behaviourOf(workflow: Workflow): Json {
  const {
    title: _t,
    description: _d,
    category: _c,
    subject: _s,
    notes: _n,
    mode = 'auto',
    inputs = [],
    nodes,
    edges,
    ...rest
  } = workflow
  return {
    ...rest,
    mode,
    inputs: inputs.map(({ label: _l, description: _d, ...field }) => field),
    nodes: nodes.map(({ title: _t, position: _p, ...step }) => step),
    edges: edges.map(({ label: _l, ...link }) => link),
  }
}

export function doesTheSame(a: Workflow, b: Workflow): boolean {
  return isSame(behaviourOf(a), behaviourOf(b))
}
