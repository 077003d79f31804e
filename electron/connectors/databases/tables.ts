import type { ServerTables } from '#shared/connections/tables.ts'
import type { Database } from './opening.ts'
import { queryServer } from './query.ts'
import type { Dialect } from './statement.ts'

type Row = { tab: string; name: string; spelled: string; unique_keys: string | null } & Record<
  'takes_null' | 'is_generated',
  boolean | number
>

/** Only keys over plain columns and all rows can stand in an `on conflict`. */
const COLUMNS: Record<Dialect, string> = {
  postgres: `
    select attrelid::regclass::text as tab, attname as name, quote_ident(attname) as spelled,
      not attnotnull as takes_null, attgenerated <> '' or attidentity = 'a' as is_generated,
      (select string_agg(case when indisprimary then 'PRIMARY' else indexrelid::text end, ',') from pg_index
        where indrelid = attrelid and indisunique and indimmediate and indisvalid and indpred is null and indexprs is null
          and array_position(indkey::int2[], attnum) < indnkeyatts) as unique_keys
    from pg_class join pg_attribute on attrelid = pg_class.oid
    where relkind in ('r', 'p') and not relispartition and relpersistence <> 't' and attnum > 0 and not attisdropped
      and relnamespace not in ('pg_catalog'::regnamespace, 'information_schema'::regnamespace)
      and has_table_privilege(attrelid, 'insert')
    order by tab, attnum`,
  mysql: `
    select concat('\`', replace(c.table_name, '\`', '\`\`'), '\`') as tab, c.column_name as name,
      concat('\`', replace(c.column_name, '\`', '\`\`'), '\`') as spelled,
      c.is_nullable = 'YES' as takes_null, coalesce(c.generation_expression, '') <> '' as is_generated,
      (select group_concat(s.index_name) from information_schema.statistics s
        where s.table_schema = database() and s.table_name = c.table_name and s.column_name = c.column_name
          and s.non_unique = 0) as unique_keys
    from information_schema.columns c
    where c.table_schema = database() and c.table_name in
      (select table_name from information_schema.tables where table_schema = database() and table_type = 'BASE TABLE')
    order by c.table_name, c.ordinal_position`,
}

/** The tables that rows can be saved to. */
export async function listTables(database: Database, signal: AbortSignal): Promise<ServerTables> {
  const dialect = database.connection.database
  const query = { sql: COLUMNS[dialect], params: [], tables: {}, allowWrites: false }
  const { data } = await queryServer(database, query, signal)
  const tables = Array.from(
    Map.groupBy(data as Row[], ({ tab }) => tab),
    ([spelled, rows]) => ({
      spelled,
      columns: rows.map((row) => ({
        name: row.name,
        spelled: row.spelled,
        keys: row.unique_keys?.split(',') ?? [],
        takesNull: Boolean(row.takes_null),
        isGenerated: Boolean(row.is_generated),
      })),
    }),
  )
  return { dialect, tables }
}
