import { z } from 'zod'
import { RUN_MARKS, type RunMark } from '../run/marks.ts'
import { gives, text, workspace } from './call.ts'
import type { RunSummary } from './runs.ts'

const mark = z.enum(Object.keys(RUN_MARKS) as RunMark[])

export const runFilter = z
  .strictObject({ text, workflow: text, mark, cause: text, origin: text, since: z.number(), before: z.number() })
  .partial()

/**
 * Each word of `text` has to be in the run's id, workflow, subject, input, output or error, in any letter case. `cause`
 * gives the runs of a `FailureGroup`.
 */
export type RunFilter = z.output<typeof runFilter>

/** As a filter's `cause`, it gives the runs of all the groups. */
export const ANY_CAUSE = '*'

/** Runs that found nothing new, with no other run between them. */
export interface QuietRuns {
  /** It stays the same as more of them come. */
  fold: number
  count: number
  workflows: string[]
  first: number
  last: number
  /** The latest of them, if it is unfolded. */
  runs: RunSummary[]
}

export interface RunLines {
  lines: (RunSummary | QuietRuns)[]
  hasMore: boolean
}

export const RUN_SEARCH_CALLS = {
  /** Newest first. */
  'runs.lines': gives<RunLines>()({
    workspace,
    filter: runFilter,
    limit: z.int().positive(),
    unfolded: z.array(z.int()),
  }),
  /** Those that have runs, whether or not their files are still there. */
  'runs.workflows': gives<string[]>()({ workspace }),
}
