import { z } from 'zod'
import type { RunMark } from '../run/marks.ts'
import { gives, run, text, workspace } from './call.ts'
import { RUN_SEARCH_CALLS } from './run-search.ts'
import type { RunSummary } from './runs.ts'

/** Dollars, and how many runs and composer calls cost more than is known. */
export interface Spent {
  dollars: number
  unpriced: number
}

export interface WorkflowActivity {
  /** Of its latest real runs, oldest first. */
  marks: RunMark[]
  last: number | null
  tasks: number
  /** In this month. */
  spent: Spent
}

/** Runs of a workflow that went wrong for one cause, and that nobody has gone on from or dismissed. */
export interface FailureGroup {
  workflow: string
  cause: string
  count: number
  /** Newest first. */
  latest: RunSummary[]
}

export interface Failures {
  /** Failures before flaws, and then the newest first. */
  groups: FailureGroup[]
  /** Those past the limit too. */
  groupCount: number
}

export interface Budget extends Spent {
  limit: number | null
  /** How many runs wait for a yes, and the one task that asks for it. */
  held: number
  task: string | null
}

export interface Activity {
  workflows: Record<string, WorkflowActivity>
  runsThisWeek: number
  tasks: number
  /** The runs in all the groups of failures. */
  wentWrong: number
  budget: Budget
}

/** What going on from a run would do twice, or why it cannot be gone on from. */
export interface GoingOn {
  run: string
  subject: string
  warnings: string[]
  refusal?: string
}

const group = { workspace, workflow: text, cause: text }

export const OVERVIEW_CALLS = {
  ...RUN_SEARCH_CALLS,
  'runs.activity': gives<Activity>()({ workspace }),
  'runs.budget': gives<Budget>()({ workspace }),
  'runs.summary': gives<RunSummary>()({ run }),
  'failures.list': gives<Failures>()({
    workspace,
    workflow: text.optional(),
    cause: text.optional(),
    mark: z.enum(['failed', 'flawed']).optional(),
    limit: z.int().positive(),
  }),
  /** Up to the newest run that the person has seen. */
  'failures.dismiss': gives<void>()({ ...group, newest: run }),
  'failures.forecast': gives<GoingOn[]>()(group),
  /** Gives those that it left out. `agreed` is the warnings that the person was shown. */
  'failures.goOn': gives<GoingOn[]>()({ runs: z.array(z.object({ run, agreed: z.array(z.string()) })) }),
}
