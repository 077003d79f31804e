import fs from 'node:fs'
import path from 'node:path'
import Sqlite from 'better-sqlite3'
import { codeOf, Refusal } from '#shared/errors.ts'
import { moveSync } from '../workspace/moving.ts'

// A damaged database is moved to a folder of its own, and a new one takes its place.

const TURN_WAIT_MS = 60_000
/** Small, and safe to have in part. Half of a run's journal could do something twice. */
const SALVAGED_TABLES = { drafts: 'file, text, base', memory: 'name, value' }

export function isDamage(error: unknown): boolean {
  return /^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error) ?? '')
}

/** Reading the whole file takes too long for every start, so it is done only once something has met damage. */
function suspicionOf(file: string): string {
  return `${file}.suspect`
}

export function suspect(file: string): void {
  try {
    fs.writeFileSync(suspicionOf(file), '')
  } catch {
    // The damage is what matters to the caller, and it will be met again.
  }
}

export function isSuspect(file: string): boolean {
  return fs.existsSync(suspicionOf(file))
}

export function damagedFolder(home: string): string {
  return path.join(home, 'damaged')
}

function isSound(file: string): boolean {
  const sqlite = new Sqlite(file, { timeout: 1000 })
  try {
    // This fails while another process has the file open, which must not have it moved away.
    sqlite.pragma('locking_mode = EXCLUSIVE')
    return sqlite.pragma('integrity_check(1)', { simple: true }) === 'ok'
  } catch (error) {
    if (isDamage(error)) return false
    if (!codeOf(error)?.startsWith('SQLITE_BUSY')) throw error
    throw new Refusal(
      'The run database seems damaged, and another program has it open. Quit every Stepwell, in the tray too, and start again.',
    )
  } finally {
    sqlite.close()
  }
}

function moveAway(file: string): string {
  const folder = path.join(damagedFolder(path.dirname(file)), new Date().toISOString().replaceAll(':', '.'))
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 })
  // The database goes last, or a kill here would leave its log to be applied to the new one.
  for (const part of [`${file}-shm`, `${file}-wal`, file]) {
    if (fs.existsSync(part)) moveSync(part, path.join(folder, path.basename(part)))
  }
  return path.join(folder, path.basename(file))
}

/** Gives where a suspect file went, or undefined if it is sound, or another process has seen to it. */
export function setAsideIfDamaged(file: string): string | undefined {
  const turn = new Sqlite(`${file}.turn`, { timeout: TURN_WAIT_MS })
  try {
    turn.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE')
    if (!isSuspect(file)) return undefined
    const moved = fs.existsSync(file) && !isSound(file) ? moveAway(file) : undefined
    fs.rmSync(suspicionOf(file), { force: true })
    return moved
  } finally {
    turn.close()
  }
}

/** Hands over what can still be read of unsaved text and of how the app was left. */
export function salvage(damaged: string, run: (sql: string, ...values: unknown[]) => unknown): void {
  const sqlite = new Sqlite(damaged, { readonly: true })
  for (const [table, columns] of Object.entries(SALVAGED_TABLES)) {
    try {
      const insert = `INSERT OR IGNORE INTO ${table} (${columns}) VALUES (${columns.replace(/\w+/g, '?')})`
      for (const row of sqlite.prepare(`SELECT ${columns} FROM ${table}`).raw().iterate()) run(insert, row)
    } catch {
      // The rest of this table is lost with the damage.
    }
  }
  sqlite.close()
}
