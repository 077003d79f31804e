import type { Effect } from '#shared/permissions/effects.ts'
import { type RunStart, triggerOf } from '#shared/run/events.ts'
import type { Output, SeenFile } from '#shared/triggers/records.ts'
import { startsWithFile } from '#shared/triggers/registry.ts'
import type { Database } from './database.ts'

/** What watching triggers know of files: which version of each they have dealt with, and which they wrote themselves. */
export class WatchedFiles {
  readonly #database: Database

  constructor(database: Database) {
    this.#database = database
  }

  /** By path. */
  seen(trigger: number): Map<string, SeenFile> {
    const sql = 'SELECT path, version, identity, digest FROM worker_files WHERE worker = ?'
    return new Map(this.#database.all<SeenFile & { path: string }>(sql, trigger).map((row) => [row.path, row]))
  }

  find(trigger: number, path: string): SeenFile | undefined {
    return this.#database.get(
      'SELECT version, identity, digest FROM worker_files WHERE worker = ? AND path = ?',
      trigger,
      path,
    )
  }

  see(trigger: number, path: string, { version, identity, digest }: SeenFile): void {
    const sql = 'REPLACE INTO worker_files (worker, path, version, identity, digest) VALUES (?, ?, ?, ?, ?)'
    this.#database.run(sql, trigger, path, version, identity, digest)
  }

  forget(trigger: number, path: string): void {
    this.#database.run('DELETE FROM worker_files WHERE worker = ? AND path = ?', trigger, path)
  }

  /** What a script or a server writes is not known, but it may well be the file that the run is about. */
  noteEffect(start: RunStart, { kind, target, via = target }: Effect): void {
    const [{ run, workspace, input }, worker] = [start, triggerOf(start)]
    if (!worker || !startsWithFile(worker.trigger)) return
    const paths = kind === 'write' ? [target, via] : kind === 'script' || kind === 'mcp' ? [input] : []
    const sql = `REPLACE INTO worker_outputs (worker, path, run) SELECT key, ?, ? FROM workers WHERE workspace = ? AND name = ?`
    for (const path of new Set(paths)) this.#database.run(sql, path, run, workspace, worker.name)
  }

  /** For an undo. What it puts back must not start the run's worker again, which would do the same once more. */
  expect(start: RunStart, path: string, digest: string): void {
    const sql = `UPDATE worker_files SET digest = ? WHERE path = ? AND worker IN (SELECT key FROM workers WHERE workspace = ? AND name = ?)`
    this.#database.run(sql, digest, path, start.workspace, triggerOf(start)?.name ?? null)
  }

  outputs(trigger: number): Output[] {
    const sql = `SELECT worker_outputs.key, path, status IS 'running' AS isRunning,
        (SELECT body ->> '$.at' FROM events WHERE events.run = runs.key ORDER BY number DESC LIMIT 1) AS until
      FROM worker_outputs LEFT JOIN runs ON runs.id = worker_outputs.run WHERE worker = ?`
    return this.#database.all(sql, trigger)
  }

  forgetOutput(key: number): void {
    this.#database.run('DELETE FROM worker_outputs WHERE key = ?', key)
  }
}
