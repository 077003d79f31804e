import type { RunFilter } from '#shared/api/run-search.ts'
import type { Database } from './database.ts'
import type { RunRow } from './runs.ts'

const MOST_WORDS = 10
const LONGEST_WORD = 200

/** Of a large text, only the start that is kept beside it is searched. */
const SEARCHED = `concat_ws(' ', id, workflow, head ->> 'subject', head ->> 'input', head ->> 'inputs', head ->> 'output', head ->> 'error', head ->> 'worker',
  (SELECT group_concat(start, ' ') FROM json_each(head, '$."$large"') JOIN large_values ON hash = value ->> 'hash'))`

const CONDITIONS = {
  workflow: 'workflow = ?',
  status: 'status = ?',
  origin: `head ->> 'origin' = ?`,
  since: 'started >= ?',
  before: 'started < ?',
}

/** LIKE ignores the case of English letters only. */
function anyCase(word: string): string {
  const letters = Array.from(word.slice(0, LONGEST_WORD).toWellFormed(), (letter) => {
    const cases = new Set(
      [letter, letter.toLowerCase(), letter.toUpperCase()].filter(({ length }) => length === letter.length),
    )
    return cases.size > 1 || '*?['.includes(letter) ? `[${[...cases].join('')}]` : letter
  })
  return `*${letters.join('')}*`
}

/** Newest first. */
export function searchRuns(database: Database, workspace: string, filter: RunFilter, limit: number): RunRow[] {
  const words = (filter.text?.match(/[^\s\0]+/g) ?? []).slice(0, MOST_WORDS)
  const tests = [
    ...Object.entries(CONDITIONS).map(([key, sql]) => ({ sql, value: filter[key as keyof typeof CONDITIONS] })),
    ...words.map((word) => ({ sql: `${SEARCHED} GLOB ?`, value: anyCase(word) })),
  ].filter(({ value }) => value !== undefined)
  const where = ['workspace = ?', ...tests.map(({ sql }) => sql)].join(' AND ')
  const index = filter.workflow === undefined ? 'runs_by_workspace' : 'runs_by_workflow'
  const sql = `SELECT * FROM runs INDEXED BY ${index} WHERE ${where} ORDER BY key DESC LIMIT ?`
  return database.all(sql, workspace, ...tests.map(({ value }) => value), limit)
}

/** It hops along the index from name to name, so the number of runs does not matter. */
export function workflowsWithRuns(database: Database, workspace: string): string[] {
  const names: string[] = []
  const sql = 'SELECT workflow FROM runs WHERE workspace = ? AND workflow > ? ORDER BY workflow LIMIT 1'
  for (;;) {
    const next = database.get<{ workflow: string }>(sql, workspace, names.at(-1) ?? '')
    if (!next) return names
    names.push(next.workflow)
  }
}
