import { z } from 'zod'
import { gives, text, workspace } from './call.ts'
import type { RunSummary } from './runs.ts'

const runFilter = z
  .strictObject({ text, workflow: text, status: text, origin: text, since: z.number(), before: z.number() })
  .partial()

/** Each word of `text` has to be in the run's id, workflow, input, output or error, in any letter case. */
export type RunFilter = z.output<typeof runFilter>

export const RUN_SEARCH_CALLS = {
  'runs.search': gives<RunSummary[]>()({ workspace, filter: runFilter, limit: z.int().positive() }),
  /** Those that have runs, whether or not their files are still there. */
  'runs.workflows': gives<string[]>()({ workspace }),
}
