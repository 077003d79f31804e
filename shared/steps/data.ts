import { z } from 'zod'
import { checkConnection, connectionFiles, connectionSetting, effectsThrough } from '../connections/setting.ts'
import { hasTemplate } from '../expr/template.ts'
import { tidyPath } from '../permissions/effects.ts'
import { namedValues, plainText, required, type Setting, templatedText, toggle } from '../schema/setting.ts'
import { isObject, type Json } from '../value.ts'
import { allButReads, defineStep } from './definition.ts'

const params: Setting<Json> = {
  label: 'Parameters',
  help: 'A list for each ?, or names for each :name.',
  placeholder: '["{{ input }}"]',
  control: 'json',
  evaluation: 'typed',
  schema: z.custom<Json>(
    (value) => Array.isArray(value) || isObject(value) || (typeof value === 'string' && hasTemplate(value)),
    'needs a list, or keys with values.',
  ),
}

/** A drive letter is no scheme. */
export function databaseFault(database: string): string | undefined {
  return /^\s*(?:[a-z][\w+.:-]+:\/\/|(?:file|sqlite3?|jdbc):)/i.test(database)
    ? '"database" needs the path of a SQLite file in the workspace, such as shop.db. It cannot be a URL: for a server, choose a connection.'
    : undefined
}

/** Whether SQL for a server uses the table `input`. A column of that name is not it. */
export function readsInput(sql: string): boolean {
  return /\b(from|join|using|table|update)\s+([\w.]+(\s+(as\s+)?\w+)?\s*,\s*)*input\b/i.test(sql.replace(/["`]/g, ''))
}

export const data = defineStep({
  label: 'Query with SQL',
  description: 'Runs SQL over lists from earlier steps, a SQLite file, PostgreSQL or MySQL, and gives the rows.',
  composerHint: 'Text: a Markdown table. Data: the list of rows.',
  keywords: 'join merge filter count group table database postgres mysql mariadb insert',
  group: 'Lists and data',
  icon: 'Database',
  idPrefix: 'query',
  settings: {
    sql: required(
      plainText(
        {
          label: 'SQL',
          help: 'With no tables of your own, the input’s list is the table "input".',
          placeholder: 'select * from input where total > ?',
        },
        'code',
      ),
    ),
    connection: {
      ...connectionSetting('database', { label: 'Database server', placeholder: 'None' }),
      shownIf: ({ database }) => database === undefined,
    },
    database: {
      ...templatedText({ label: 'SQLite file', placeholder: 'None' }, 'file'),
      shownIf: ({ connection }) => connection === undefined,
    },
    allow_writes: {
      ...toggle({ label: 'Allow writes' }),
      shownIf: ({ database, connection }) => (database ?? connection) !== undefined,
    },
    params,
    tables: namedValues({ label: 'Tables', placeholder: '{{ steps.read.data }}' }),
  },
  summary: ({ sql }) => sql,
  input: 'reads',
  ignoresInput: ({ sql = '', database, tables, connection }) =>
    database !== undefined || tables !== undefined || (connection !== undefined && !readsInput(sql)),
  output: 'new',
  touches: 'world',
  touchesNothing: ({ database, connection }) => !database && !connection,
  changes(settings, effects) {
    if (settings.connection === undefined) return allButReads(settings, effects)
    return settings.allow_writes ? [`A write to ${settings.connection}`] : []
  },
  sourceFiles: connectionFiles,
  effects({ database, connection, allow_writes }, connections) {
    if (connection !== undefined) return effectsThrough(connection, connections)
    const kinds = allow_writes ? (['read', 'write'] as const) : (['read'] as const)
    return database ? kinds.map((kind) => ({ kind, target: tidyPath(database) })) : []
  },
  check({ sql = '', database = '', connection }, context) {
    const { complain } = context
    checkConnection(connection, 'database', context)
    if (connection && database) complain(['database'], 'Give a SQLite file or a connection, but not both.')
    const fault = databaseFault(database)
    if (fault) complain(['database'], fault)
    if (/\{\{[^}]*\}\}/.test(sql))
      complain(
        ['sql'],
        'Templates are not filled in "sql", where text could become code. Write ? and put the template in "params".',
      )
  },
})
