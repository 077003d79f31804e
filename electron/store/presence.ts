import { randomUUID } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import Sqlite from 'better-sqlite3'

const SWEEP_AFTER_MS = 60_000

/** The owner of a cluster's runs, which no process here may take over. */
export const CLUSTER = 'cluster'

function lock(file: string, fileMustExist: boolean): Sqlite.Database {
  const database = new Sqlite(file, { timeout: 0, fileMustExist })
  try {
    return database.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE')
  } catch (error) {
    database.close()
    throw error
  }
}

/**
 * Which processes are alive. Each holds a lock on a file of its own, which the system frees when it dies.
 * Process ids are reused, and a heartbeat would stop while a laptop sleeps.
 */
export class Presence {
  readonly #folder: string
  #own: { name: string; lock: Sqlite.Database } | undefined

  constructor(folder: string) {
    this.#folder = folder
  }

  /** This process, as an owner of runs. */
  get name(): string {
    if (!this.#own) {
      fs.mkdirSync(this.#folder, { recursive: true, mode: 0o700 })
      const name = randomUUID()
      this.#own = { name, lock: lock(path.join(this.#folder, name), false) }
    }
    return this.#own.name
  }

  isAlive(name: string): boolean {
    if (name === this.#own?.name || name === CLUSTER) return true
    const file = path.join(this.#folder, name)
    try {
      lock(file, true).close()
      return false
    } catch {
      // A file that cannot be opened, as when no handle is left, is no proof of a death.
      return fs.existsSync(file)
    }
  }

  /** Removes the files of the dead. A very new one may not have been locked yet. */
  sweep(): void {
    for (const name of fs.existsSync(this.#folder) ? fs.readdirSync(this.#folder) : []) {
      const file = path.join(this.#folder, name)
      const made = fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Date.now()
      if (Date.now() - made > SWEEP_AFTER_MS && !this.isAlive(name)) fs.rmSync(file, { force: true })
    }
  }

  close(): void {
    if (!this.#own) return
    this.#own.lock.close()
    fs.rmSync(path.join(this.#folder, this.#own.name), { force: true })
  }
}
