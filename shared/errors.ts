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
