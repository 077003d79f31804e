import type { z } from 'zod'
import type { TriggerContext, TriggerEvent, TriggerEvents } from './context.ts'

/** What to store, in the transaction that switches the trigger on or saves its file. */
type Commit = () => void

/** When the events that belong in a backlog came. */
export interface Period {
  from: number
  until: number
}

interface Polling<Config, State, Memory> {
  /** Without this it is polled twice a second. */
  pollEveryMs?: number
  /** What one process remembers between polls. It is made again when the kind's keys in the file change. */
  memory?(): Memory
  /** In place of `pollEveryMs`, for a kind that is told of its events. It is asked twice a second. */
  isDue?(memory: Memory): boolean
  /** Ends what the memory holds open, once this process stops polling with it. A poll may still be under way. */
  close?(memory: Memory): void
  /** The events that are due. A Refusal that it throws is shown to the person. */
  poll(context: TriggerContext<Config, State>, memory: Memory): TriggerEvents
  /** For a kind that holds events back until a run ends. It is asked then, without waiting for the next poll. */
  queue?: {
    hasEvents(memory: Memory): boolean
    take(context: TriggerContext<Config, State>, memory: Memory): TriggerEvents
  }
  /** Begins the reason in the list of missed runs, while its events cannot start. */
  waiting?: string
}

interface Receiving<Config> {
  /** Makes the event for a request through the HTTP API. The hooks port makes its own, by the definition's `hook`. */
  receive?(body: string, config: Config): Pick<TriggerEvent, 'input'>
}

interface Lifecycle<Config, State> {
  /** The shape of `context.state`, which has to be JSON. */
  state?: z.ZodType<State>
  /** The state is kept for as long as this stays the same. Without it, any change to the kind's keys drops it. */
  stateKey?(config: Config): string
  /** The folder of the workspace that its events come from, with its last slash. */
  folder?(config: Config): string
  /** Called whenever someone switches it on, even if it is on already. */
  prepare?(context: TriggerContext<Config, State>): void
  /** What it would run if it were switched on now, by name. The person may choose to skip that. */
  backlog?(context: TriggerContext<Config, State>, period: Period): Promise<string[]>
  /** As it is switched on: marks what is there already as dealt with, but for what `backlog` gives. */
  skipExisting?(context: TriggerContext<Config, State>, backlog: () => Promise<string[]>): Promise<Commit>
  /** As the app saves its file. `before` is undefined if that was of another kind. */
  edited?(context: TriggerContext<Config, State>, before: Config | undefined): Promise<Commit>
}

export type TriggerRuntime<Config = unknown, State = unknown, Memory = unknown> = Lifecycle<Config, State> &
  (Polling<Config, State, Memory> | Receiving<Config>)

/**
 * How a kind of trigger finds its events: it polls, or it receives requests. Its definition gives the type of `config`.
 *
 * @example
 * export const feedTrigger = defineTrigger(feed, {
 *   state: z.number(),
 *   pollEveryMs: 60_000,
 *   async *poll({ config, state }) {
 *     for (const entry of await entriesAfter(config.url, state.value ?? 0))
 *       yield { input: entry.text, claim: () => state.advance(entry.number) }
 *   },
 * })
 */
export function defineTrigger<Config, State = never, Memory = undefined>(
  _definition: { describe(config: Config): string },
  runtime: TriggerRuntime<NoInfer<Config>, State, Memory>,
): TriggerRuntime<Config, State, Memory> {
  return runtime
}
