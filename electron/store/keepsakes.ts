import type { Database } from './database.ts'

// The small things that are kept beside the runs.

/** Effects approved with "always". */
export class Approvals {
  readonly #database: Database

  constructor(database: Database) {
    this.#database = database
  }

  has(workspace: string, effect: string): boolean {
    return (
      this.#database.get('SELECT 1 FROM approvals WHERE workspace = ? AND effect = ?', workspace, effect) !== undefined
    )
  }

  list(workspace: string): string[] {
    const sql = 'SELECT effect FROM approvals WHERE workspace = ? ORDER BY effect'
    return this.#database.all<{ effect: string }>(sql, workspace).map(({ effect }) => effect)
  }

  add(workspace: string, effect: string): void {
    this.#database.run('INSERT OR IGNORE INTO approvals VALUES (?, ?)', workspace, effect)
  }

  remove(workspace: string, effect: string): void {
    this.#database.run('DELETE FROM approvals WHERE workspace = ? AND effect = ?', workspace, effect)
  }
}

export type Draft = { text: string; base: string }

/** Unsaved text, by the file that it is for. */
export class Drafts {
  readonly #database: Database

  constructor(database: Database) {
    this.#database = database
  }

  get(file: string): Draft | undefined {
    return this.#database.get('SELECT text, base FROM drafts WHERE file = ?', file)
  }

  files(): string[] {
    return this.#database.all<{ file: string }>('SELECT file FROM drafts ORDER BY file').map(({ file }) => file)
  }

  set(file: string, draft: Draft | undefined): void {
    if (draft && draft.text !== draft.base)
      this.#database.run('REPLACE INTO drafts VALUES (?, ?, ?)', file, draft.text, draft.base)
    else this.#database.run('DELETE FROM drafts WHERE file = ?', file)
  }
}

export interface WindowPlace {
  x: number
  y: number
  width: number
  height: number
  isMaximized: boolean
}

interface Remembered {
  recentWorkspaces: string[]
  windowPlace: WindowPlace
  /** These three are stores of the window, as it writes them. */
  preferences: string | null
  composer: string | null
  workerDialogs: string | null
  /** A damaged database that the person has not been told of yet. */
  setAside: string | null
}

/** How the app was left. */
export class Memory {
  readonly #database: Database

  constructor(database: Database) {
    this.#database = database
  }

  get<K extends keyof Remembered>(name: K): Remembered[K] | undefined {
    const row = this.#database.get<{ value: string }>('SELECT value FROM memory WHERE name = ?', name)
    return row && JSON.parse(row.value)
  }

  set<K extends keyof Remembered>(name: K, value: Remembered[K]): void {
    this.#database.run('REPLACE INTO memory VALUES (?, ?)', name, JSON.stringify(value))
  }
}
