import { present } from '#shared/errors.ts'
import type { Database } from './database.ts'
import type { Workflow } from './workflow-state.ts'

type Item = [item: string, lineage: string, holder: string | null, path: string | null]
type ValueCopy = { kind: string; name: string; updated: number; value: string; files: string[] }
type ListCopy = { step: string; updated: number; first: string; items: Item[] }

/** One part of a workflow's state, as its rows. A cluster's store has it so, so only add to it. */
export type StateCopy = { values: ValueCopy[]; lists: ListCopy[] }

const OF_WORKFLOW = 'workspace = @workspace AND workflow = @workflow'

function copyIn(database: Database, workflow: Workflow, { values, lists }: StateCopy): void {
  for (const { files, ...value } of values) {
    const sql = `INSERT INTO state_values (workspace, workflow, kind, name, updated, value)
      VALUES (@workspace, @workflow, @kind, @name, @updated, @value) RETURNING key`
    const { key } = present(database.get<{ key: number }>(sql, { ...workflow, ...value }))
    for (const hash of files) database.run('INSERT INTO file_uses VALUES (?, ?, ?)', `state ${key}`, hash, Date.now())
  }
  for (const { items, ...list } of lists) {
    const sql = `INSERT INTO state_lists VALUES (NULL, @workspace, @workflow, @step, @updated, @first) RETURNING key`
    const { key } = present(database.get<{ key: number }>(sql, { ...workflow, ...list }))
    for (const item of items) database.run('INSERT INTO state_items VALUES (?, ?, ?, ?, ?)', key, ...item)
  }
}

function copyOut(database: Database, workflow: Workflow): StateCopy {
  type Keyed<T> = T & { key: number }
  const values = database
    .all<Keyed<ValueCopy>>(
      `SELECT key, kind, name, updated, value FROM state_values WHERE ${OF_WORKFLOW} ORDER BY kind, name`,
      workflow,
    )
    .map(({ key, ...value }) => {
      const files = database.all<{ hash: string }>(
        'SELECT hash FROM file_uses WHERE holder = ? ORDER BY hash',
        `state ${key}`,
      )
      return { ...value, files: files.map(({ hash }) => hash) }
    })
  const lists = database
    .all<Keyed<ListCopy>>(
      `SELECT key, step, updated, first FROM state_lists WHERE ${OF_WORKFLOW} ORDER BY key`,
      workflow,
    )
    .map(({ key, ...list }) => {
      const items = database.all<object>(
        'SELECT item, lineage, holder, path FROM state_items WHERE list = ? ORDER BY item',
        key,
      )
      return { ...list, items: items.map((item) => Object.values(item) as Item) }
    })
  return { values, lists }
}

/** Does the work with the copy as the workflow's whole state, and gives what has become of it. None of it stays here. */
export function withStateCopy(
  database: Database,
  workflow: Workflow,
  copy: StateCopy | undefined,
  work: () => void,
): StateCopy {
  return database.write(() => {
    if (copy) copyIn(database, workflow, copy)
    work()
    const after = copyOut(database, workflow)
    for (const table of ['state_values', 'state_lists'])
      database.run(`DELETE FROM ${table} WHERE ${OF_WORKFLOW}`, workflow)
    return after
  })
}
