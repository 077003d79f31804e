import type { Database } from './database.ts'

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
  /** When each cluster's list of runs was last read for each workspace. */
  clusterLooks: Record<string, number>
  /** A damaged database that the person has not been told of yet. */
  setAside: string | null
}

/** How the app was left. */
export class AppState {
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
