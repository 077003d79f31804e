import type { RunStart } from '#shared/run/events.ts'

// SQL for what a list says of a row of `runs`.

/** A `trial` or a `test` has not done its workflow's job. One from `elsewhere` is a chat's turn, or of a file outside the workspace's own. */
export type Aside = 'trial' | 'test' | 'elsewhere' | null

export function asideOf({ trial, pins, until, file, history }: RunStart): Aside {
  if (trial) return 'trial'
  if (pins || until !== undefined) return 'test'
  return file !== undefined || history ? 'elsewhere' : null
}

/** The later runs that share a run's beginning, and have taken its work up. */
export const SEQUELS = `FROM runs AS sequel INDEXED BY runs_by_family
  WHERE sequel.family = coalesce(runs.family, runs.id) AND sequel.key > runs.key
    AND coalesce(sequel.aside, '') NOT IN ('trial', 'test') AND sequel.status NOT IN ('stopped', 'rejected')`

/** A run that was done with flaws is mended only by one that has none. */
export const MENDS = `(sequel.status = 'done' AND (runs.status = 'failed' OR sequel.cause IS NULL))`

export const MARK = `CASE WHEN runs.cause IS NULL THEN iif(runs.quiet, 'quiet', runs.status)
  WHEN EXISTS (SELECT 1 ${SEQUELS} AND ${MENDS}) THEN 'mended'
  ELSE iif(runs.status = 'done', 'flawed', runs.status) END`

/** It went wrong, and nobody has seen to it. The first three terms are those of the index `runs_by_cause`. */
export const NEEDS_ATTENTION = `runs.cause IS NOT NULL AND runs.dismissed = 0 AND runs.aside IS NULL AND NOT EXISTS (SELECT 1 ${SEQUELS})`
