import { Refusal } from '#shared/errors.ts'
import type { OpenFile, RunFiles } from '#shared/files/access.ts'
import type { Reply } from '#shared/run/reply.ts'
import type { Delivery, HookAccess } from '#shared/triggers/hook.ts'
import type { TriggerId } from '../../store/triggers.ts'
import type { EventContent } from '../../triggers/context.ts'

/** Why a trigger did not take a request. A workflow that cannot run is a plain Refusal. */
export class TriggerRefusal extends Refusal {
  readonly reason: 'unknown' | 'off' | 'not-a-webhook' | 'busy' | 'reused-key'

  constructor(reason: TriggerRefusal['reason'], message: string) {
    super(message)
    this.reason = reason
  }
}

/** A trigger that is reached on the hooks port. */
export interface Hook extends TriggerId, HookAccess {
  isOn: boolean
  /** A dialog waits for its next request. */
  isListening: boolean
}

/** A request whose sender is proven. */
export interface Arrival {
  /** The same for each repeat of it. */
  key?: string | undefined
  /** The run's input, where a repeat has to have the same. */
  input?: string | undefined
  /** How many bytes its run holds in memory. */
  size: number
  load(files: Pick<RunFiles, 'write'>): Promise<EventContent>
}

/** A run that is `over` has no reply to give. One that is `waiting` or `working` may still give one. */
export type Answer =
  | (Omit<Reply, 'body'> & { kind: 'reply'; body: string | OpenFile })
  | { kind: 'over' | 'waiting' | 'working' | 'failed' | 'unknown' }

/** All that the hooks port needs of whatever starts the runs. */
export interface Intake {
  /** Several workspaces may each have one of that name. Those that are on come first. */
  find(name: string): Hook[]
  secretOf(hook: Hook): Promise<string>
  /** Gives the run once it would survive a power cut. It fails with a `TriggerRefusal` or another Refusal. */
  deliver(hook: Hook, arrival: Arrival): Promise<{ run: string; isRepeat: boolean }>
  /** Waits until the run has replied or cannot be expected to, for `waitMs` at most. */
  answerOf(hook: Hook, run: string, waitMs: number, hasLeft: () => boolean): Promise<Answer>
  note(hook: Hook, delivery: Omit<Delivery, 'time' | 'count'>): void
}
