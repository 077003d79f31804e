import type { Database } from './database.ts'
import type { RunRow } from './runs.ts'

export type Rerun = Pick<RunRow, 'key' | 'id' | 'status'>

/** The reruns that share a beginning with a run, oldest first, less that run and those that it went on from. */
export function otherReruns(database: Database, run: string): Rerun[] {
  const sql = `SELECT key, id, status, head ->> 'rerun_of' AS earlier FROM runs INDEXED BY runs_by_family
    WHERE family = (SELECT coalesce(family, id) FROM runs WHERE id = ?) ORDER BY key`
  const reruns = database.all<Rerun & { earlier: string }>(sql, run)
  const earlier = new Map(reruns.map((rerun) => [rerun.id, rerun.earlier]))
  const line = new Set([run])
  for (const id of line) line.add(earlier.get(id) ?? id)
  return reruns.filter(({ id }) => !line.has(id))
}
