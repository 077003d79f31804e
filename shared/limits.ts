const MEGABYTE = 1024 * 1024

/** Past each of these comes a quick refusal that names it. */
export const LIMITS = {
  fileBytes: 5 * MEGABYTE,
  nesting: 100,
  jsonNesting: 500,
  steps: 5000,
  items: 100_000,
  callDepth: 16,
  groupDepth: 16,
  loopDepth: 100,
  expressionLength: 10_000,
  expressionMs: 5000,
  outputBytes: 50 * MEGABYTE,
} as const

export const TOO_LARGE = `The result is larger than the ${megabytes(LIMITS.outputBytes)} that one step can give.`

export function megabytes(bytes: number): string {
  return `${bytes / MEGABYTE} MB`
}

/**
 * How a server's rate limit is waited out. The delay doubles, and so outlasts a limit that is counted by the minute.
 * A server that asks for longer than `longestMs` is out of quota, and the run should say so rather than seem to hang.
 */
export const RATE_LIMIT = { attempts: 7, delay: 1000, longestMs: 15 * 60_000 }
