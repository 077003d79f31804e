import Sqlite from 'better-sqlite3'
import { codeOf, messageOf, Refusal } from '#shared/errors.ts'
import { isDamage, suspect } from './damage.ts'
import { FIRST_VERSION, LATEST_VERSION, MIGRATIONS } from './migrations.ts'
import { createPrivate } from './privacy.ts'

const LOCK_WAIT_MS = 4000

export function isLocked(error: unknown): boolean {
  return codeOf(error)?.startsWith('SQLITE_BUSY') ?? false
}

/** Why the database could not be used, as a sentence. */
export function databaseFault(error: unknown): string {
  const code = codeOf(error) ?? ''
  if (code === 'SQLITE_FULL') return 'The run database cannot be written, since the disk is full.'
  if (isLocked(error)) return 'The run database is locked by another program.'
  if (isDamage(error)) return 'The run database is damaged. Start Stepwell again, and it is set aside for a new one.'
  if (code.startsWith('SQLITE_IOERR')) return 'The run database cannot be written: the disk is full or failing.'
  return code.startsWith('SQLITE_') ? `The run database cannot be used: ${messageOf(error)}.` : messageOf(error)
}

/** The one SQLite file that the app and the commands share. */
export class Database {
  readonly file: string
  readonly #sqlite: Sqlite.Database
  readonly #statements = new Map<string, Sqlite.Statement>()
  readonly #transaction: Sqlite.Transaction<(work: () => unknown) => unknown>

  constructor(file: string) {
    this.file = file
    createPrivate(file)
    this.#sqlite = new Sqlite(file, { timeout: LOCK_WAIT_MS })
    this.#transaction = this.#sqlite.transaction((work) => work())
    try {
      const version = this.checkVersion()
      this.#useWriteAheadLog(version === 0)
      this.#sqlite.pragma('synchronous = NORMAL')
      if (version < LATEST_VERSION) this.#migrate()
    } catch (error) {
      this.#sqlite.close()
      if (isDamage(error)) suspect(file)
      throw new Refusal(`${databaseFault(error)} It is ${file}.`)
    }
  }

  /** SQLite does not wait for the lock that this needs, and two first starts may meet here. */
  #useWriteAheadLog(isNew: boolean): void {
    for (const giveUpAt = Date.now() + LOCK_WAIT_MS; ; ) {
      try {
        // It lets the file shrink when runs are removed, and can be set only before anything is written.
        if (isNew) this.#sqlite.pragma('auto_vacuum = INCREMENTAL')
        this.#sqlite.pragma('journal_mode = WAL')
        return
      } catch (error) {
        if (codeOf(error) !== 'SQLITE_BUSY' || Date.now() > giveUpAt) throw error
      }
    }
  }

  #migrate(): void {
    for (const [index, migration] of MIGRATIONS.entries()) {
      const version = FIRST_VERSION + index
      this.write(() => {
        if (this.checkVersion() < version) this.#sqlite.exec(`${migration}; PRAGMA user_version = ${version}`)
      })
    }
  }

  /** A newer Stepwell may migrate the file while this one has it open. */
  checkVersion(): number {
    const version = Number(this.#sqlite.pragma('user_version', { simple: true }))
    if (version > LATEST_VERSION)
      throw new Refusal('The run database is from a newer Stepwell. Update this one to use it.')
    if (version > 0 && version < FIRST_VERSION)
      throw new Refusal(
        'The run database is from before Stepwell’s first release, and cannot be read. Move it away, and a new one is made.',
      )
    return version
  }

  #prepare(sql: string): Sqlite.Statement {
    const statement = this.#statements.get(sql) ?? this.#sqlite.prepare(sql)
    this.#statements.set(sql, statement)
    return statement
  }

  #noticingDamage<T>(work: () => T): T {
    try {
      return work()
    } catch (error) {
      if (isDamage(error)) suspect(this.file)
      throw error
    }
  }

  get isOpen(): boolean {
    return this.#sqlite.open
  }

  /** For a statement that takes no values, and whose rows are of no interest. */
  exec(sql: string): void {
    this.#noticingDamage(() => this.#sqlite.exec(sql))
  }

  /** Gives the number of rows changed. */
  run(sql: string, ...values: unknown[]): number {
    return this.#noticingDamage(() => this.#prepare(sql).run(...values).changes)
  }

  get<Row>(sql: string, ...values: unknown[]): Row | undefined {
    return this.#noticingDamage(() => this.#prepare(sql).get(...values)) as Row | undefined
  }

  all<Row>(sql: string, ...values: unknown[]): Row[] {
    return this.#noticingDamage(() => this.#prepare(sql).all(...values)) as Row[]
  }

  /** One transaction, which survives a kill once this returns. */
  write<T>(work: () => T): T {
    return this.#noticingDamage(() => this.#transaction.immediate(work)) as T
  }

  /** One transaction, which survives a power cut too. */
  writeDurably<T>(work: () => T): T {
    // The setting cannot change inside a transaction.
    if (this.#sqlite.inTransaction) return this.write(work)
    return this.#withSetting('synchronous', 'FULL', 'NORMAL', () => this.write(work))
  }

  /** Fails at once if the database is locked, in place of holding this process up. */
  withoutWaiting<T>(work: () => T): T {
    return this.#withSetting('busy_timeout', 0, LOCK_WAIT_MS, work)
  }

  #withSetting<T>(name: string, during: string | number, after: string | number, work: () => T): T {
    this.#sqlite.pragma(`${name} = ${during}`)
    try {
      return work()
    } finally {
      this.#sqlite.pragma(`${name} = ${after}`)
    }
  }

  /** Changes when another process commits. */
  foreignVersion(): number {
    return this.get<{ data_version: number }>('PRAGMA data_version')?.data_version ?? 0
  }

  close(): void {
    this.#sqlite.close()
  }
}
