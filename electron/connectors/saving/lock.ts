import { hash } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import Sqlite from 'better-sqlite3'
import { codeOf } from '#shared/errors.ts'
import { homeFolder } from '../../workspace/home.ts'

const LONGEST_NAP_MS = 8

const lastTurns = new Map<string, Promise<unknown>>()

/** SQLite's lock is the system's, so it is freed when its process dies. Locks are never removed, so names share them. */
export function tryLock(file: string, locks: string, digits: number): Sqlite.Database | undefined {
  const folder = path.join(homeFolder(), locks)
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 })
  const lock = new Sqlite(path.join(folder, hash('sha1', file.toLowerCase()).slice(0, digits)), { timeout: 0 })
  try {
    return lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE')
  } catch (error) {
    lock.close()
    if (codeOf(error) === 'SQLITE_BUSY') return undefined
    throw error
  }
}

/**
 * Does the work while no other save to that file is under way, in any process. In this one, turns keep their order.
 * Work that saves should not wait for names other `locks`. There are 16 to the power of `digits` of them.
 */
export async function withFileLock<T>(
  file: string,
  isCalledOff: () => boolean,
  work: () => T | Promise<T>,
  locks = 'save-locks',
  digits = 1,
): Promise<T> {
  const key = `${locks} ${file}`
  const turn = Promise.allSettled([lastTurns.get(key)]).then(async () => {
    for (; !isCalledOff(); await sleep(Math.random() * LONGEST_NAP_MS)) {
      const lock = tryLock(file, locks, digits)
      if (!lock) continue
      try {
        return await work()
      } finally {
        lock.close()
      }
    }
    throw new Error('it was called off')
  })
  lastTurns.set(key, turn)
  return turn.finally(() => lastTurns.get(key) === turn && lastTurns.delete(key))
}
