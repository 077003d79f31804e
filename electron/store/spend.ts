import { present } from '#shared/errors.ts'
import { localDate } from '#shared/moment.ts'
import { knownCost, type Usage } from '#shared/run/usage.ts'
import { COMPOSER, type Spend } from '#shared/studio.ts'
import { AppState } from './app-state.ts'
import type { Database } from './database.ts'
import { isLocal } from './runs.ts'

// Each day's sums are kept apart from the runs: a budget has to count what deleted runs cost, on the day when it was spent.

/** From that moment's day on. Days and workflows that cost nothing are left out. */
export function spendSince(database: Database, workspace: string, moment: number): Spend[] {
  const sql = `SELECT day, workflow, round(total(dollars), 10) AS dollars, sum(unpriced) AS unpriced FROM spend
    WHERE workspace = ? AND day >= ? GROUP BY day, workflow ORDER BY day, workflow`
  return database.all(sql, workspace, localDate(moment))
}

/** By workflow, in that moment's month. */
export function spendOfMonth(database: Database, workspace: string, moment: number): Omit<Spend, 'day'>[] {
  const sql = `SELECT workflow, round(total(dollars), 10) AS dollars, sum(unpriced) AS unpriced FROM spend
    WHERE workspace = @workspace AND day BETWEEN @month || '-01' AND @month || '-31' GROUP BY workflow`
  return database.all(sql, { workspace, month: localDate(moment).slice(0, 7) })
}

/** A day and a workflow may have several rows, so that a rename or a move can put two workflows' sums together. */
function addSpend(database: Database, spend: Spend & { workspace: string }): void {
  if (spend.dollars === 0 && spend.unpriced === 0) return
  const add = `UPDATE spend SET dollars = dollars + @dollars, unpriced = unpriced + @unpriced
    WHERE rowid = (SELECT rowid FROM spend WHERE workspace = @workspace AND day = @day AND workflow = @workflow)`
  if (database.run(add, spend) === 0)
    database.run('INSERT INTO spend VALUES (@workspace, @day, @workflow, @dollars, @unpriced)', spend)
}

/** Call this before the run's row is given its new usage. */
export function addRunSpend(database: Database, run: number, usage: Usage, moment: number): void {
  if (usage.cost_usd === 0) return
  const sql = `SELECT workspace, workflow, progress -> 'usage' AS before, ${isLocal('runs')} AS isOwn
    FROM runs WHERE key = ?`
  type Row = { workspace: string; workflow: string; before: string; isOwn: 0 | 1 }
  const { before, isOwn, ...place } = present(database.get<Row>(sql, run))
  // What a cluster did up to then was counted by copies that have since been pruned.
  if (!isOwn && moment <= (new AppState(database).get('clusterPruned')?.[place.workspace] ?? 0)) return
  const earlier: Usage = JSON.parse(before)
  addSpend(database, {
    ...place,
    day: localDate(moment),
    dollars: knownCost(usage) - knownCost(earlier),
    unpriced: Number(usage.cost_usd === null && earlier.cost_usd !== null),
  })
}

/** Null is a call of unknown price. */
export function addComposerSpend(database: Database, workspace: string, dollars: number | null): void {
  const [day, unpriced] = [localDate(Date.now()), Number(dollars === null)]
  addSpend(database, { workspace, day, workflow: COMPOSER, dollars: dollars ?? 0, unpriced })
}
