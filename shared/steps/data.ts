import { z } from 'zod'
import { hasTemplate } from '../expr/template.ts'
import { tidyPath } from '../permissions/effects.ts'
import { namedValues, plainText, required, type Setting, templatedText, toggle } from '../schema/setting.ts'
import { isObject, type Json } from '../value.ts'
import { allButReads, defineStep, none } from './definition.ts'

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
    ? '"database" needs the path of a SQLite file in the workspace, such as shop.db. It cannot be a URL.'
    : undefined
}

export const data = defineStep({
  label: 'Query with SQL',
  description: 'Runs SQL over lists from earlier steps or a SQLite file, and gives the rows.',
  composerHint: 'Text: a Markdown table. Data: the list of rows.',
  keywords: 'join merge filter count group table',
  group: 'Files and data',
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
    params,
    tables: namedValues({ label: 'Tables', placeholder: '{{ steps.read.data }}' }),
    database: templatedText({ label: 'SQLite file', placeholder: 'None' }, 'file'),
    allow_writes: {
      ...toggle({ label: 'Allow writes to that file' }),
      shownIf: ({ database }) => database !== undefined,
    },
  },
  summary: ({ sql }) => sql,
  input: 'reads',
  ignoresInput: ({ database, tables }) => database !== undefined || tables !== undefined,
  output: 'new',
  touches: 'world',
  touchesNothing: ({ database }) => !database,
  changes: allButReads,
  sourceFiles: none,
  effects: ({ database, allow_writes }) =>
    database
      ? (allow_writes ? (['read', 'write'] as const) : (['read'] as const)).map((kind) => ({
          kind,
          target: tidyPath(database),
        }))
      : [],
  check({ sql = '', database = '' }, { complain }) {
    const fault = databaseFault(database)
    if (fault) complain(['database'], fault)
    if (/\{\{[^}]*\}\}/.test(sql))
      complain(
        ['sql'],
        'Templates are not filled in "sql", where text could become code. Write ? and put the template in "params".',
      )
  },
})
