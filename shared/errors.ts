/** A failure that another try would not mend, such as a missing permission or a broken expression. */
export class Refusal extends Error {
  override name = 'Refusal'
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
