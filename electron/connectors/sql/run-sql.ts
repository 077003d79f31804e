import type { Value } from '#shared/value.ts'
import { fileInWorkspace } from '../../workspace/paths.ts'
import { inChild } from '../processes/pool.ts'
import type { Query } from './query.ts'

export type SqlCall = Omit<Query, 'database'> & {
  workspace: string
  /** A SQLite file in the workspace. */
  database?: string
}

/** Gives a Markdown table and the rows. A statement that has no rows to give gives one: `{changes}`. */
export async function runSql({ workspace, database, ...query }: SqlCall, signal: AbortSignal): Promise<Value> {
  return inChild('sql', { ...query, database: database ? fileInWorkspace(workspace, database) : undefined }, signal)
}
