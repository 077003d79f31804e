import type { Settings, ValuesOf } from '../schema/setting.ts'
import type { Shape } from '../schema/shape.ts'
import type { JsonObject } from '../value.ts'
import type { HookAccess } from './hook.ts'
import type { Schedule } from './schedule.ts'

export type TriggerIcon = 'calendar' | 'folder' | 'webhook' | 'form' | 'bell' | 'mail' | 'alarm' | 'message'

/** What the dialog draws: a field for each key, a schedule that is read back, an address to call, or a page's link. */
export type TriggerForm = 'keys' | 'workflows' | 'bot' | 'times' | 'address' | 'page'

export interface TriggerNeeds {
  workflows?: string[]
  connections?: string[]
}

/** All that is known of a kind of trigger but how it finds its events. `Config` is what its keys come to. */
export interface TriggerDefinition<Keys extends Settings = Settings, Config = unknown> {
  /** Follows "Started by". */
  label: string
  /** One line for Steps, which is searched too. */
  description: string
  icon: TriggerIcon
  /** Its keys in WORKER.md. The one with the kind's own name chooses the kind. */
  keys: Keys
  form: TriggerForm
  /** What the dialog says while that key is empty. */
  missing?: string
  /** What its card shows under Next, if it has no schedule. */
  awaited?: string
  /** What a run gets as its input: the body of WORKER.md, the path of a file in the workspace, or other text. */
  input: 'body' | 'file' | 'event'
  /** Whoever starts a run fills in the workflow's inputs, but for those that the file gives. */
  asksForInputs?: true
  /** Set if it keeps its place in its state alone, which can go from runner to runner. One with a `hook` needs no place. */
  worksOnCluster?: true
  /** What its runs read as `trigger`, for the picker and the check. Left out where that is null. */
  shape?: Shape
  /** Undefined if the file is not of this kind. It throws a Refusal for what the keys' schemas cannot tell. */
  read(values: Partial<ValuesOf<Keys>>): Config | undefined
  /** What of the workspace it names, which has to be there. A connection is approved along with the worker. */
  needs?(config: Config): TriggerNeeds
  /** What starts it, in words. */
  describe(config: Config): string
  /**
   * What tells one of its runs from another, such as a mail's subject. `trigger` and `facts` are what expressions read
   * as `trigger` and `run`. Where it gives nothing, the run is told by its input.
   */
  subject?(start: { input: string; trigger?: JsonObject; facts: JsonObject }): string | undefined
  /** For one that is reached on the hooks port. Where this gives nothing, its runs have no `trigger`. */
  hook?(config: Config): HookAccess | undefined
  /** For a kind whose times are known beforehand. */
  schedule?(config: Config): Schedule
}

/**
 * The half of a kind that the file's check and the window need. The other is a `defineTrigger` in `electron/triggers`.
 *
 * @example
 * export const feed = defineTriggerKind({
 *   label: 'A feed',
 *   description: 'Starts it for each new entry.',
 *   icon: 'bell',
 *   keys: { feed: plainText({ label: 'Address' }) },
 *   form: 'keys',
 *   missing: 'Give the feed’s address.',
 *   awaited: 'When it has a new entry',
 *   input: 'event',
 *   read: ({ feed }) => (feed === undefined ? undefined : { url: feed }),
 *   describe: ({ url }) => `When ${url} has a new entry`,
 * })
 */
export function defineTriggerKind<Keys extends Settings, Config>(
  definition: TriggerDefinition<Keys, Config>,
): TriggerDefinition<Keys, Config> {
  return definition
}
