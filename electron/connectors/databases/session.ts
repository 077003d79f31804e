import type { Socket } from 'node:net'
import type { DatabaseConnection } from '#shared/connections/connection.ts'
import type { Json, Value } from '#shared/value.ts'

/** A column of one of the server's tables. The server reads a `parsed` type, such as a UUID, from text in only one way. */
export type KnownColumn = {
  table: string
  name: string
  /** As SQL spells it. */
  type: string
  family: 'text' | 'number' | 'parsed' | 'other'
}

/** A column of a list. Of the kind `like`, it takes the type of the server's column of its name. */
export type ListColumn = {
  name: string
  kind: 'text' | 'whole' | 'decimal' | 'boolean' | 'date' | 'time' | 'moment' | 'json' | 'like'
  like: KnownColumn | undefined
  cells: (string | null)[]
}

/** One connection, for one statement. Closing its socket undoes whatever is not committed. */
export interface Session {
  /** A statement that, from another session, stops what this one is doing. */
  readonly stopping: string
  /** The columns of the tables that have one of these names. */
  describe(tables: string[]): Promise<KnownColumn[]>
  /** Makes a temporary table. */
  load(table: string, columns: ListColumn[]): Promise<void>
  forbidWrites(): Promise<void>
  run(sql: string, values: Json[]): Promise<Value>
  commit(): Promise<void>
  /** After a failure: whether all of the statement is surely undone. */
  rollBack(): Promise<boolean>
  close(): Promise<void>
}

/** What a server said. `later` is what another try may mend. With `isOfValue`, one row's value may be to blame. */
export type ServerFault = { kind: 'login' | 'read-only' | 'later' | 'statement'; said: string; isOfValue?: boolean }

export interface Driver {
  open(
    connection: DatabaseConnection,
    socket: Socket,
    tls: { rejectUnauthorized: boolean } | undefined,
  ): Promise<Session>
  /** Undefined for an error that is not the server's. */
  faultOf(error: unknown): ServerFault | undefined
}

/** A number where that loses no digit, and else its text. */
export function exactNumber(text: string): number | string {
  const bare = text.includes('.') ? text.replace(/\.?0*$/, '') : text
  const isExact =
    bare.replace(/^[-0.]+|\./g, '').length <= 15 || (!bare.includes('.') && Number.isSafeInteger(Number(bare)))
  return isExact && Number.isFinite(Number(text)) ? Number(text) + 0 : text
}
