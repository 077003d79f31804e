import type { DatabaseConnection } from './connection.ts'

// A server's tables, and the statement that saves a list of rows to one.

export interface TableColumn {
  name: string
  /** As SQL spells it, with quotes where it needs them. */
  spelled: string
  /** The unique keys that it is a part of. The primary one is `PRIMARY`. */
  keys: string[]
  takesNull: boolean
  /** The server works out its value, and takes none. */
  isGenerated: boolean
}

export type ServerTable = { spelled: string; columns: TableColumn[] }
export type ServerTables = { dialect: DatabaseConnection['database']; tables: ServerTable[] }

export interface Saving {
  sql: string
  /** The columns that a field of their name fills. */
  filled: string[]
  /** The columns by which a row that is there already is known. With none, every row is added. */
  key: string[]
  /** Whether a second time would change nothing. Null is the same as no other key. */
  isRepeatable: boolean
}

/** Saves the table `input`, whose rows have these fields. Undefined if none has a column's name. */
export function savingTo(table: ServerTable, fields: string[], dialect: ServerTables['dialect']): Saving | undefined {
  const fieldOf = ({ name }: TableColumn): string | undefined =>
    fields.includes(name) ? name : fields.find((field) => field.toLowerCase() === name.toLowerCase())
  const filled = table.columns.filter((column) => !column.isGenerated && fieldOf(column) !== undefined)
  if (filled.length === 0) return undefined
  const key =
    ['PRIMARY', ...filled.flatMap(({ keys }) => keys)]
      .map((name) => table.columns.filter(({ keys }) => keys.includes(name)))
      .find((parts) => parts.length > 0 && parts.every((part) => filled.includes(part))) ?? []

  const list = (columns: TableColumn[], write = ({ spelled }: TableColumn) => spelled): string =>
    columns.map(write).join(', ')
  const selected = list(filled, (column) => {
    const field = fieldOf(column) ?? ''
    return dialect === 'mysql' || field === column.name ? column.spelled : `"${field.replaceAll('"', '""')}"`
  })
  const others = filled.filter((column) => !key.includes(column))
  const update =
    dialect === 'mysql'
      ? `on duplicate key update ${list(others.length > 0 ? others : key, ({ spelled }) => `${spelled} = values(${spelled})`)}`
      : `on conflict (${list(key)}) do ${others.length > 0 ? `update set ${list(others, ({ spelled }) => `${spelled} = excluded.${spelled}`)}` : 'nothing'}`
  // A list that grows while its pages are fetched has some rows twice.
  const rest = key.length > 0 ? `select distinct ${selected} from input\n${update}` : `select ${selected} from input`
  return {
    sql: `insert into ${table.spelled} (${list(filled)})\n${rest}`,
    filled: filled.map(({ name }) => name),
    key: key.map(({ name }) => name),
    isRepeatable: key.length > 0 && !key.some(({ takesNull }) => takesNull),
  }
}
