import { localDate } from '#shared/moment.ts'
import { COMPOSER, type Spend } from '#shared/studio.ts'
import type { Database } from './database.ts'

/** Days and workflows that cost nothing are left out. */
export function spendSince(database: Database, workspace: string, moment: number): Spend[] {
  const sql = `SELECT date(started / 1000, 'unixepoch', 'localtime') AS day, workflow,
      total(coalesce(progress ->> '$.usage.cost_usd', progress ->> '$.usage.cost_at_least_usd')) AS dollars,
      sum(progress ->> '$.usage.cost_usd' IS NULL) AS unpriced
    FROM runs WHERE workspace = ? AND started >= ?
    GROUP BY day, workflow HAVING dollars > 0 OR unpriced > 0
    UNION ALL SELECT day, ?, dollars, unpriced FROM composer_spend WHERE workspace = ? AND day >= ?
    ORDER BY day, workflow`
  return database.all(sql, workspace, moment, COMPOSER, workspace, localDate(moment))
}

/** The composer's calls are no runs, so only each day's sum is kept. Null is a call of unknown price. */
export function addComposerSpend(database: Database, workspace: string, dollars: number | null): void {
  if (dollars === 0) return
  const sql = `INSERT INTO composer_spend VALUES (?, ?, ?, ?)
    ON CONFLICT DO UPDATE SET dollars = dollars + excluded.dollars, unpriced = unpriced + excluded.unpriced`
  database.run(sql, workspace, localDate(Date.now()), dollars ?? 0, Number(dollars === null))
}
