import { ANY_CAUSE, type RunFilter } from '#shared/api/run-search.ts'
import type { Database } from './database.ts'
import { MARK, NEEDS_ATTENTION } from './run-marks.ts'
import type { RunRow } from './runs.ts'

const MOST_WORDS = 10
const LONGEST_WORD = 200

/** Of a large text, only the start that is kept beside it is searched. */
const SEARCHED = `concat_ws(' ', id, workflow, head ->> 'subject', head ->> 'input', head ->> 'inputs', head ->> 'output',
  head ->> 'error', head ->> '$.trouble.reason', head ->> 'worker',
  (SELECT group_concat(start, ' ') FROM json_each(head, '$."$large"') JOIN large_values ON hash = value ->> 'hash'))`

/** A rough test of the stored text spares parsing nearly every row. */
const HAS_WORD = `(head LIKE ? OR workflow LIKE ? OR id LIKE ? OR head LIKE '%$large%') AND ${SEARCHED} GLOB ?`

/** By `key`, `after` and `until` leave out the runs that they name. */
export type RowFilter = RunFilter & { quiet?: 0 | 1; after?: number; until?: number }

const CONDITIONS = {
  workflow: 'workflow = ?',
  quiet: 'quiet = ?',
  after: 'key > ?',
  until: 'key < ?',
  since: 'started >= ?',
  before: 'started < ?',
  cause: `? IN (cause, '${ANY_CAUSE}') AND ${NEEDS_ATTENTION}`,
  mark: `${MARK} = ?`,
  origin: `head ->> 'origin' = ?`,
}

/** LIKE ignores the case of English letters only. */
function anyCase(word: string): string {
  const letters = Array.from(word, (letter) => {
    const cases = new Set(
      [letter, letter.toLowerCase(), letter.toUpperCase()].filter(({ length }) => length === letter.length),
    )
    return cases.size > 1 || '*?['.includes(letter) ? `[${[...cases].join('')}]` : letter
  })
  return `*${letters.join('')}*`
}

/** For LIKE: the longest piece of a word that JSON writes as it is, and that has no letter case but English. */
function roughly(word: string): string {
  const pieces = word.split(/["\\\p{Cc}]|(?![a-zA-Z])\p{Cased}/u)
  return `%${pieces.reduce((longest, piece) => (piece.length > longest.length ? piece : longest))}%`
}

function wayThrough({ quiet, workflow }: RowFilter, hasWords: boolean): string {
  if (quiet !== undefined) return 'INDEXED BY runs_by_quiet'
  if (workflow !== undefined) return 'INDEXED BY runs_by_workflow'
  // Words are looked for in every row, and an index would only add a seek to each.
  return hasWords ? 'NOT INDEXED' : 'INDEXED BY runs_by_workspace'
}

function whereOf(workspace: string, filter: RowFilter): [string, unknown[]] {
  const words = (filter.text?.match(/[^\s\0]+/g) ?? []).slice(0, MOST_WORDS)
  const tests = [
    ...Object.entries(CONDITIONS).map(([key, sql]) => ({ sql, values: [filter[key as keyof typeof CONDITIONS]] })),
    ...words
      .map((word) => word.slice(0, LONGEST_WORD).toWellFormed())
      .map((word) => ({ sql: HAS_WORD, values: [...Array<string>(3).fill(roughly(word)), anyCase(word)] })),
  ].filter(({ values }) => values[0] !== undefined)
  return [
    `FROM runs ${wayThrough(filter, words.length > 0)} WHERE ${['workspace = ?', ...tests.map(({ sql }) => sql)].join(' AND ')}`,
    [workspace, ...tests.flatMap(({ values }) => values)],
  ]
}

/** Newest first. */
export function searchRuns(database: Database, workspace: string, filter: RowFilter, limit: number): RunRow[] {
  const [from, values] = whereOf(workspace, filter)
  return database.all(`SELECT * ${from} ORDER BY key DESC LIMIT ?`, ...values, limit)
}

/** `workflows` is a list in JSON. */
export type Tally = { count: number; workflows: string; first: number; last: number }

export function tallyRuns(database: Database, workspace: string, filter: RowFilter): Tally | undefined {
  const [from, values] = whereOf(workspace, filter)
  const sql = `SELECT count(*) AS count, json_group_array(DISTINCT workflow) AS workflows, min(started) AS first, max(started) AS last
    ${from} HAVING count > 0`
  return database.get(sql, ...values)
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
