import type { ToolName } from '../agents/tools.ts'
import type { Connections } from '../connections/connection.ts'
import type { WorkspaceInfo } from '../flow/check/workspace-info.ts'
import type { GraphStep } from '../flow/graph/graph.ts'
import { type Effect, formatEffect } from '../permissions/effects.ts'
import type { Field } from '../schema/fields.ts'
import type { Complain, Settings, ValuesOf } from '../schema/setting.ts'
import type { Shape } from '../schema/shape.ts'
import type { Json, JsonObject } from '../value.ts'

export const STEP_GROUPS = ['AI', 'Files', 'People and time', 'Lists and data', 'Logic', 'Apps and services'] as const
export type StepGroup = (typeof STEP_GROUPS)[number]

/** The names of Lucide's icons. The window imports each in `StepTile.tsx`. */
export type StepIcon =
  | 'BadgePlus'
  | 'Bookmark'
  | 'Braces'
  | 'Clock'
  | 'Code'
  | 'Compass'
  | 'Database'
  | 'FileInput'
  | 'FileOutput'
  | 'FileScan'
  | 'FileSearch'
  | 'FolderSearch'
  | 'GitFork'
  | 'Globe'
  | 'Group'
  | 'Layers'
  | 'ListCollapse'
  | 'ListFilter'
  | 'Inbox'
  | 'Mail'
  | 'MailCheck'
  | 'Merge'
  | 'Octagon'
  | 'Plug'
  | 'Plus'
  | 'RadioTower'
  | 'Reply'
  | 'ScanText'
  | 'Sparkles'
  | 'Split'
  | 'SquareFunction'
  | 'SquareTerminal'
  | 'UserRound'
  | 'WandSparkles'
  | 'Workflow'
  | 'Zap'

export interface CheckContext {
  info: WorkspaceInfo
  node: GraphStep
  shapes: ShapeContext
  /** Whether a step that claims items is linked to it. */
  followsClaim: boolean
  /** Whether its input is sure to be several texts under headings, with no data. */
  inputIsJoined(): boolean
  inputMayBeFile(): boolean
  /** Takes a path from the step, such as `['inputs', 'total']`. */
  complain: Complain
  warn: Complain
  /** What a value with templates will be, as far as can be told before a run. */
  shapeOf(value: Json): Shape
}

/** The shapes around a step, or around one item of it. */
export interface ShapeContext {
  /** Of its input. */
  readonly content: Shape
  /** The content that each of its links brings. */
  readonly sources: Shape[]
  /** What its setting `from` gives, or else its content. */
  readonly list: Shape
  /** What a value with templates gives. */
  filled(value: Json): Shape
  /** What a `perItem` value with templates gives. */
  forEachItem(value: Json): Shape
}

/** Something of the workspace that decides what a step does. `part` is a skill's script, or a connection's operation. */
export type SourceFile = [
  kind: 'agents' | 'skills' | 'rules' | 'module' | 'script' | 'connection',
  name: string,
  part?: string,
]

/** The tools of a step that runs one of the workspace's agents. */
export interface AgentTools {
  /** Whether a step that names no tools gets all of its agent's. */
  inheritsTools: boolean
  /** What it has, whatever the agent's file says. */
  ownTools: readonly ToolName[]
}

/** A setting that is wrong in the file is left out, and one that has not been filled in may still hold templates. */
type Given<S extends Settings> = Partial<ValuesOf<S>>

/** All that is known of a step type but how to run it. Other code asks this, and never the type's name. */
export interface StepDefinition<S extends Settings = Settings, HasPreflight extends boolean = boolean> {
  label: string
  description: string
  /** Other words that someone may look for it by. */
  keywords?: string
  /** What the composer has to know of it beyond the description, such as what its result holds. */
  composerHint?: string
  group: StepGroup
  icon: StepIcon
  /** What a new step's id is made from. */
  idPrefix: string
  settings: S
  /** The muted line on its card. The templates and expressions in the settings are in plain words by then. */
  summary(settings: Given<S>): string | undefined

  /**
   * What it does with its input, where no template asks for it. One that only passes it on `reads` it. One that
   * `sends` the text, or `saves` the text or the data, gets what a person saw from a new link, and refuses a null.
   */
  input: 'ignores' | 'reads' | 'sends' | 'saves'
  /** Whether these settings take the place of its input. */
  ignoresInput?(settings: Given<S>): boolean
  /**
   * Where its result comes from:
   * - `new`: its own work.
   * - `input`: its input, unchanged.
   * - `joined`: its inputs' texts under headings, with no data.
   * - `value`: its setting `value`.
   * - `answer`: a person, who has its `timeout` to fill in its setting `form`, and may reject.
   * - `ending`: it ends the workflow, and no step gets its result.
   */
  output: 'new' | 'input' | 'joined' | 'value' | 'answer' | 'ending'
  /**
   * What it deals with outside the run, which decides how a test treats it:
   * - `nothing`: the test runs it.
   * - `model`: the test runs it, and answers its calls from the recording. Guardrails hold for it.
   * - `world`: the test never runs it, but compares its settings and gives the recorded result.
   */
  touches: 'nothing' | 'model' | 'world'
  /** Whether with these settings it touches nothing after all. */
  touchesNothing?(settings: Given<S>): boolean
  /** What it will ask permission for. */
  effects(settings: Given<S>, connections: Connections): Effect[]
  /** What it changes in the world, in words. A rerun warns before it does these again. */
  changes(settings: Given<S>, effects: Effect[]): string[]
  /** After an edit of one of these, a rerun runs the step again. */
  sourceFiles(settings: Given<S>, activeAgent: string | undefined): SourceFile[]

  /** Its input is a document, as a text or a file. A model step's is that too, without saying so. */
  readsDocuments?: true
  /** Its list is of paths, so a link from it counts files. */
  listsFiles?: true
  /** Whether such an input is a list whose items it is meant for, one at a time. */
  isForEach?(content: Shape): boolean
  /** A gateway takes the first link that holds, all that hold, or all. */
  gateway?: 'first' | 'holding' | 'all'
  /** It runs the steps whose `parent` it is. Its setting `result` is worked out after them, and can read them. */
  hasMembers?: true
  /** It claims the items that it passes on. With none, it takes no links. */
  claimsItems?: true
  /** It takes the lists of all its links, so their order counts. */
  mergesLinks?: true
  /** What later steps read as `state.<name>` once it is done. */
  remembers?(settings: Given<S>): JsonObject
  agent?: AgentTools
  /** Its forms are someone else's questions. If one is withdrawn, its executor is entered again with no answer. */
  forwardsQuestions?: true
  /** It records a reply, for which the caller of a webhook waits. */
  answersCaller?: true
  /** The workflow that it runs. */
  calls?(settings: Given<S>): string | undefined
  /** The shape of its data, where that is known before a run. */
  dataShape?(settings: Given<S>, info: WorkspaceInfo): Shape | undefined
  /** The shape of its data, where that follows from what it is given. The check only warns by this one. */
  inferShape?(settings: Given<S>, context: ShapeContext): Shape
  /** The file whose data it gives, and how that is read. With no template in its name, the file is its sample. */
  readsFile?(settings: Given<S>): { name: string; encoding?: string; sheet?: string; fields?: Field[] } | undefined
  /** Whether its preflight runs before the workflow's first step. */
  hasPreflight?(settings: Given<S>): HasPreflight
  check?(settings: Given<S>, context: CheckContext): void | Promise<void>
}

/**
 * @example
 * export const deleteFile = defineStep({
 *   label: 'Delete a file',
 *   description: 'Deletes a file of the workspace, and passes its input on.',
 *   group: 'Lists and data',
 *   icon: 'FileOutput',
 *   idPrefix: 'delete',
 *   settings: { path: required(templatedText({ label: 'File' }, 'file')) },
 *   summary: ({ path }) => path,
 *   input: 'ignores',
 *   output: 'input',
 *   touches: 'world',
 *   effects: ({ path }) => (path ? [{ kind: 'write', target: tidyPath(path) }] : []),
 *   changes: allButReads,
 *   sourceFiles: none,
 * })
 */
export function defineStep<S extends Settings, HasPreflight extends boolean = never>(
  definition: StepDefinition<S, HasPreflight>,
): StepDefinition<S, HasPreflight> {
  return definition
}

/** For `effects`, `changes` or `sourceFiles`. */
export function none(): never[] {
  return []
}

/** The usual `changes`. */
export function allButReads(_settings: unknown, effects: Effect[]): string[] {
  return effects.filter(({ kind }) => kind !== 'read').map(formatEffect)
}

/** Spread into the definition of a step that works on nothing but its settings and its input. */
export const SELF_CONTAINED = { touches: 'nothing', effects: none, changes: none, sourceFiles: none } as const
