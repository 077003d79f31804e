import type { Database } from './database.ts'
import type { RunRow } from './runs.ts'

export type Rerun = Pick<RunRow, 'key' | 'id' | 'status'>

/** The reruns that share a beginning with a run, oldest first, less that run and those that it went on from. */
export function otherReruns(database: Database, run: string): Rerun[] {
  const sql = `SELECT key, id, status, head ->> 'rerun_of' AS earlier FROM runs INDEXED BY runs_by_workflow
    WHERE (workspace, workflow) = (SELECT workspace, workflow FROM runs WHERE id = ?) AND earlier IS NOT NULL ORDER BY key`
  const reruns = database.all<Rerun & { earlier: string }>(sql, run)
  const earlier = new Map(reruns.map((rerun) => [rerun.id, rerun.earlier]))
  const line = new Set([run])
  for (const id of line) line.add(earlier.get(id) ?? id)
  // A rerun comes after the run that it goes on from, so one pass finds them all.
  const family = new Set(line)
  for (const rerun of reruns) if (family.has(rerun.earlier)) family.add(rerun.id)
  return reruns.filter(({ id }) => family.has(id) && !line.has(id))
}
