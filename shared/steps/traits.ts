import type { Connections } from '../connections/connection.ts'
import { operationKey } from '../openapi/operation.ts'
import type { Effect } from '../permissions/effects.ts'
import type { Json, JsonObject } from '../value.ts'
import type { SourceFile, StepDefinition } from './definition.ts'
import { type AgentsInfo, actionsOfAgent } from './model-settings.ts'
import { type StepType, stepDefinitions } from './registry.ts'

// What follows from a step's definition, for its settings as they are written or as they were filled in.

type Typed = { type: StepType }
type Configured = Typed & { settings: JsonObject }

/** Whether it works on its input or sends it, where no template says so. */
export function usesInput({ type, settings }: Configured): boolean {
  const { input, ignoresInput } = stepDefinitions[type]
  return input !== 'ignores' && !ignoresInput?.(settings)
}

export function deliversInput({ input }: StepDefinition): boolean {
  return input === 'sends' || input === 'saves'
}

/** Whether all of its input is in its result. */
export function keepsInput({ type }: Typed): boolean {
  const { output } = stepDefinitions[type]
  return output === 'input' || output === 'joined'
}

/** An agent whose tools nobody has chosen. */
export function hasUsualTools({ type, settings }: Configured): boolean {
  return stepDefinitions[type].agent?.inheritsTools === true && !settings.tools && !settings.agent
}

export function answersCaller({ type }: Typed): boolean {
  return stepDefinitions[type].answersCaller === true
}

export function asksAPerson({ type }: Typed): boolean {
  return stepDefinitions[type].output === 'answer'
}

export function endsWorkflow({ type }: Typed): boolean {
  return stepDefinitions[type].output === 'ending'
}

export function isGroup({ type }: Typed): boolean {
  return stepDefinitions[type].hasMembers === true
}

export function asksAModel({ type }: Typed): boolean {
  return stepDefinitions[type].touches === 'model'
}

export function runsAnAgent({ type }: Typed): boolean {
  return stepDefinitions[type].agent !== undefined
}

/** Which tools those are is known only in the run, from the agent's file. `tools` is the step's setting. */
export function mayUseTools({ agent }: StepDefinition, tools: Json | undefined): boolean {
  if (!agent) return false
  return agent.ownTools.length > 0 || (Array.isArray(tools) ? tools.length > 0 : agent.inheritsTools)
}

export function touchedBy({ type, settings }: Configured): StepDefinition['touches'] {
  const { touches, touchesNothing } = stepDefinitions[type]
  return touchesNothing?.(settings) ? 'nothing' : touches
}

/** Not those of a workflow that it calls. Without `connections`, their hosts are left as templates. */
export function ownEffects({ type, settings }: Configured, connections: Connections = {}): Effect[] {
  return stepDefinitions[type].effects(settings, connections)
}

/** `reading` has the operations that are known only to read. */
export function changesOf(step: Configured, reading: readonly string[] = []): string[] {
  if (reading.length > 0 && operationsOf(step).some((key) => reading.includes(key))) return []
  return stepDefinitions[step.type].changes(step.settings, ownEffects(step))
}

export function sourceFilesOf({ type, settings }: Configured, activeAgent?: string): SourceFile[] {
  return stepDefinitions[type].sourceFiles(settings, activeAgent)
}

export function connectionsOf(step: Configured): string[] {
  return sourceFilesOf(step).flatMap(([kind, name]) => (kind === 'connection' ? name : []))
}

export function operationsOf(step: Configured): string[] {
  return sourceFilesOf(step).flatMap(([kind, name, id]) => (kind === 'connection' && id ? operationKey(name, id) : []))
}

/** Those that the step does not name, but has from its agent's file. */
export function inheritedOperations({ type, settings }: Configured, info: AgentsInfo): string[] {
  return stepDefinitions[type].agent?.inheritsTools ? actionsOfAgent(settings, info) : []
}
