import type { Spend } from '#shared/studio.ts'
import type { Database } from './database.ts'

/** Days and workflows that cost nothing are left out. */
export function spendSince(database: Database, workspace: string, moment: number): Spend[] {
  const sql = `SELECT date(started / 1000, 'unixepoch', 'localtime') AS day, workflow,
      total(progress ->> '$.usage.cost_usd') AS dollars, sum(progress ->> '$.usage.cost_usd' IS NULL) AS unpriced
    FROM runs WHERE workspace = ? AND started >= ?
    GROUP BY day, workflow HAVING dollars > 0 OR unpriced > 0 ORDER BY day, workflow`
  return database.all(sql, workspace, moment)
}
