import type { SignInName } from './connections/sign-in.ts'

type None = Record<string, never>

/** Every code, with its details. Journals store these: add to them, but never change what is here. */
interface Details {
  /** Nothing tells it apart from other failures but its message. */
  other: None
  model_not_set: None
  /** It is not in Settings, or has no key or no address there. */
  provider_not_set: { provider: string }
  provider_unreachable: { provider: string }
  key_refused: { provider: string }
  model_not_found: { provider: string; model: string }
  /** For the model's context, or for what the key may send at once. */
  prompt_too_long: None
  price_unknown: { model: string }
  rate_limited: { provider: string }
  secret_not_set: { name: string }
  /** A person has to sign in, for that `reason`. */
  signed_out: SignInName & { reason: string }
  /** With status 401. */
  credentials_refused: None
  server_unreachable: None
  /** It turned a request down for its rate limit. */
  server_busy: None
  /** There is none, or it is incomplete, or the server refused its password. */
  mail_account_unusable: None
  /** Its Temporal server does not answer. */
  cluster_unreachable: None
  /** By the settings under `web`. */
  web_refused: { host: string }
  /** By a rule or the mode. */
  permission_refused: { effect: string }
  /** `reason` is in words, and `systemCode` is such as ENOENT, or empty. */
  file_unusable: { reason: string; systemCode: string }
  /** OCR could read none of it, perhaps for want of its language. */
  scan_unreadable: None
  timed_out: None
  cost_limit_passed: None
  // Only the check finds these.
  no_steps: None
  value_missing: None
}

export type ErrorCode = keyof Details

/** Why something failed, for code to act on. `step` is the path of the step or item where it began, as in `call/each[3]`. */
export type Cause = { [Code in ErrorCode]: { code: Code; details: Details[Code]; step?: string } }[ErrorCode]

/** An error as data. The message is for people, and may be reworded at any time. */
export type Failure = Cause & { message: string }

/** A failure in a journal or on its way to another process. Journals from before there were codes have no `cause`. */
export type StoredFailure = { error: string; cause?: Cause }

const OTHER: Cause = { code: 'other', details: {} }

/**
 * An error that keeps its code all the way to the window. To put more words around one, hand its failure on.
 *
 * @example
 * throw new Refusal(`The secret "${name}" is not set.`, { code: 'secret_not_set', details: { name } })
 *
 * const failure = toFailure(error)
 * if (failure.code === 'secret_not_set') askForSecret(failure.details.name)
 * else throw new StepwellError(`The mail was not sent. ${failure.message}`, failure)
 */
export class StepwellError extends Error {
  readonly failure: Failure

  constructor(message: string, cause: Cause = OTHER) {
    super(message)
    this.failure = { ...cause, message }
  }
}

/** A failure that another try would not mend, such as a missing permission or a broken expression. */
export class Refusal extends StepwellError {
  override name = 'Refusal'
}

/** Of anything that was thrown, or of a bare message. */
export function toFailure(error: unknown): Failure {
  return error instanceof StepwellError ? error.failure : { ...OTHER, message: messageOf(error) }
}

export function toStored({ message, ...cause }: Failure): StoredFailure {
  return cause.code === 'other' && cause.step === undefined ? { error: message } : { error: message, cause }
}

export function fromStored({ error, cause }: StoredFailure): Failure {
  return { ...(cause ?? OTHER), message: error }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

/** The `code` that Node and SQLite put on their errors. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error ? String(error.code) : undefined
}

/** For look-ups that cannot miss unless there is a bug. */
export function present<T>(value: T | null | undefined, what = 'A value'): T {
  if (value === undefined || value === null) throw new Error(`${what} is missing.`)
  return value
}

const harmless = new WeakSet<object>()

/** Marks the failure of something that never arrived or was turned down, so that another try would not do it twice. */
export function withoutEffect<E>(error: E, holds = true): E {
  if (error instanceof Error) harmless[holds ? 'add' : 'delete'](error)
  return error
}

export function isWithoutEffect(error: unknown): boolean {
  return error instanceof Error && harmless.has(error)
}
