import type { WorkspaceInfo } from '../flow/check/workspace-info.ts'
import type { GraphStep } from '../flow/graph/graph.ts'
import type { Effect } from '../permissions/effects.ts'
import type { Complain, Settings, ValuesOf } from '../schema/setting.ts'
import type { Shape } from '../schema/shape.ts'
import type { Json } from '../value.ts'

export const STEP_GROUPS = ['Agents', 'Logic', 'People and time', 'Files and data', 'Connections'] as const
export type StepGroup = (typeof STEP_GROUPS)[number]

export type StepIcon =
  | 'agent'
  | 'refine'
  | 'summarize'
  | 'extract'
  | 'browse'
  | 'gather'
  | 'value'
  | 'read'
  | 'save'
  | 'one-way'
  | 'many-ways'
  | 'all-ways'
  | 'call'
  | 'stop'
  | 'person'
  | 'clock'
  | 'web'
  | 'plug'
  | 'remote'
  | 'terminal'
  | 'mail'
  | 'function'
  | 'table'
  | 'list'

export interface CheckContext {
  info: WorkspaceInfo
  node: GraphStep
  /** Whether its input is sure to be several texts under headings, with no data. */
  inputIsJoined(): boolean
  /** Takes a path from the step, such as `['inputs', 'total']`. */
  complain: Complain
  warn: Complain
  /** What a value with templates will be, as far as can be told before a run. */
  shapeOf(value: Json): Shape
}

/** All that is known of a step type but how to run it. A setting that is wrong in the file is left out of `settings`. */
export interface StepDefinition<S extends Settings = Settings> {
  label: string
  description: string
  /** Other words that someone may look for it by. */
  keywords?: string
  group: StepGroup
  icon: StepIcon
  /** What a new step's id is made from. */
  stem: string
  settings: S
  /** The muted line on its card. */
  summary(settings: Partial<ValuesOf<S>>): string | undefined
  /** A gateway takes the first link that holds, all that hold, or all. */
  gateway?: 'first' | 'holding' | 'all'
  /** Like a gateway, it does nothing with its input but pass it on. */
  relays?: true
  /** It saves or sends its input, so a new link from Ask a person brings it what the person saw. */
  delivers?: true
  /** It gives its inputs' texts under headings, and no data. */
  joinsTexts?: true
  /** Its `timeout` is how long a person has to answer. */
  hasDeadline?: true
  /** Targets may still hold templates. */
  effects?(settings: Partial<ValuesOf<S>>): Effect[]
  /** The workflow that it runs. */
  calls?(settings: Partial<ValuesOf<S>>): string | undefined
  /** The module whose functions the checker has to know. */
  module?(settings: Partial<ValuesOf<S>>): string | undefined
  /** The shape of its data, where that is known before a run. */
  gives?(settings: Partial<ValuesOf<S>>, info: WorkspaceInfo): Shape | undefined
  /** Whether its preflight runs before the workflow's first step. */
  hasPreflight?(settings: Partial<ValuesOf<S>>): boolean
  check?(settings: Partial<ValuesOf<S>>, context: CheckContext): void | Promise<void>
}

export function defineStep<S extends Settings>(definition: StepDefinition<S>): StepDefinition<S> {
  return definition
}
