import { contentOf } from '#shared/content.ts'
import { Refusal } from '#shared/errors.ts'
import { databaseFault, readsInput } from '#shared/steps/data.ts'
import { isObject, type Value } from '#shared/value.ts'
import { described } from '#shared/wording.ts'
import { fileInWorkspace } from '../workspace/paths.ts'
import { onServer } from './database-server.ts'
import type { Executor } from './executor.ts'

export const data: Executor<'data'> = async (
  context,
  { sql, params = [], tables: named, database, connection, allow_writes: allowWrites = false },
) => {
  const { workspace, input } = context
  if (!Array.isArray(params) && !isObject(params))
    throw new Refusal(`"params" needs a list, or keys with values, but it gave ${described(params)}.`)
  const fault = databaseFault(database ?? '')
  if (fault) throw new Refusal(fault)
  if (allowWrites && database === undefined && context.rawSettings.database !== undefined)
    throw new Refusal('"database" gave null, so there is no file to write to.')
  const rows = Array.isArray(input.data) ? input.data : contentOf(input)
  if (connection !== undefined) {
    const tables = named ?? (readsInput(sql) ? { input: isObject(rows) ? [rows] : rows } : {})
    return onServer(context, connection, { sql, params, tables, allowWrites })
  }
  const tables = named ?? (Array.isArray(rows) && database === undefined ? { input: rows } : {})
  const { runSql } = await import('../connectors/sql/run-sql.ts')
  const query = (): Promise<Value> => runSql({ workspace, sql, params, tables, database, allowWrites }, context.signal)
  if (database === undefined) return query()

  const { file: _, ...place } = fileInWorkspace(workspace, database)
  await context.permit({ kind: 'read', ...place })
  await context.checkFile(place)
  if (!allowWrites) return context.record('query', query)
  await context.permit({ kind: 'write', ...place }, async () => [
    { label: 'The SQL', text: sql },
    { label: 'Its parameters', text: JSON.stringify(params) },
  ])
  return context.recordOnce('query', `A write to ${database}`, query)
}
