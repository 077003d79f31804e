import path from 'node:path'
import { isObject } from '#shared/value.ts'
import { AppState } from './app-state.ts'
import type { Database } from './database.ts'
import { TriggerStates } from './triggers.ts'

/** Where a workspace is. All else that is kept of it is kept under `folder`. */
export interface WorkspaceRow {
  key: number
  folder: string
  /** The folder's, by which it is known elsewhere. Null until it has been seen. */
  identity: string | null
}

const BY_WORKSPACE = [
  'runs',
  'workers',
  'approvals',
  'chats',
  'chat_drafts',
  'pins',
  'spend',
  'state_values',
  'state_lists',
  'versions',
  'renames',
  'failures',
]
/** The window's stores, whose keys are a workspace, or begin with one and a line break. */
const WINDOW_STORES = ['preferences', 'composer', 'workerDialogs'] as const

/** The workspaces that Stepwell has met. */
export class WorkspaceRows {
  readonly #database: Database

  constructor(database: Database) {
    this.#database = database
  }

  all(): WorkspaceRow[] {
    return this.#database.all('SELECT key, folder, identity FROM workspaces ORDER BY key DESC')
  }

  find(folder: string): WorkspaceRow | undefined {
    return this.#database.get('SELECT key, folder, identity FROM workspaces WHERE folder = ?', folder)
  }

  note(folder: string, identity: string | null): void {
    const sql =
      'INSERT INTO workspaces (folder, identity) VALUES (?, ?) ON CONFLICT DO UPDATE SET identity = excluded.identity'
    this.#database.run(sql, folder, identity)
  }

  /** Where it has been before. */
  former(folder: string): string[] {
    const row = this.#database.get<{ former: string }>('SELECT former FROM workspaces WHERE folder = ?', folder)
    return JSON.parse(row?.former ?? '[]')
  }

  /** Where the workspace is that goes by this path, or last did. */
  now(folder: string): string {
    const sql = 'SELECT folder FROM workspaces, json_each(former) WHERE value = ? ORDER BY workspaces.key DESC LIMIT 1'
    return (this.find(folder) ?? this.#database.get<{ folder: string }>(sql, folder))?.folder ?? folder
  }

  /** Call this in a transaction. Where both have a thing of one name, the one that moves is kept. */
  move(from: string, to: string): void {
    const database = this.#database
    const triggers = new TriggerStates(database)
    for (const { name } of triggers.all(from)) {
      const namesake = triggers.find({ workspace: to, name })
      if (namesake) triggers.forget(namesake.key)
    }

    const [fromWithin, toWithin] = [path.join(from, path.sep), path.join(to, path.sep)]
    const moved = (file: string): string => `@toWithin || substr(${file}, length(@fromWithin) + 1)`
    database.run(
      `UPDATE events SET body = json_set(body, '$.file', ${moved(`body ->> '$.file'`)})
      WHERE number = 0 AND run IN (SELECT key FROM runs WHERE workspace = @from)
        AND iif(instr(body, '"file":') AND json_valid(body), instr(body ->> '$.file', @fromWithin) = 1, 0)`,
      { from, fromWithin, toWithin },
    )
    const own = path.join(from, '.agents', path.sep)
    database.run(`UPDATE OR REPLACE drafts SET file = ${moved('file')} WHERE instr(file, @own) = 1`, {
      own,
      fromWithin,
      toWithin,
    })
    database.run(`UPDATE saves SET file = ${moved('file')} WHERE instr(file, @fromWithin) = 1`, {
      fromWithin,
      toWithin,
    })
    for (const table of BY_WORKSPACE)
      database.run(`UPDATE OR REPLACE ${table} SET workspace = ? WHERE workspace = ?`, to, from)
    this.#moveMemory(from, to)

    const former = JSON.stringify([...new Set([from, ...this.former(from), ...this.former(to)])])
    database.run('UPDATE OR REPLACE workspaces SET folder = ?, former = ? WHERE folder = ?', to, former, from)
  }

  #moveMemory(from: string, to: string): void {
    const appState = new AppState(this.#database)
    const moved = (key: string): string => (`${key}\n`.startsWith(`${from}\n`) ? to + key.slice(from.length) : key)
    const recent = appState.get('recentWorkspaces')
    if (recent) appState.set('recentWorkspaces', [...new Set(recent.map(moved))])
    const withMovedKeys = (_key: string, value: unknown): unknown =>
      isObject(value) ? Object.fromEntries(Object.entries(value).map(([key, inner]) => [moved(key), inner])) : value
    const pruned = appState.get('clusterPruned')?.[from]
    if (pruned) appState.set('clusterPruned', { ...appState.get('clusterPruned'), [to]: pruned })
    for (const name of WINDOW_STORES) {
      const text = appState.get(name)
      if (text) appState.set(name, JSON.stringify(JSON.parse(text, withMovedKeys)))
    }
  }
}
