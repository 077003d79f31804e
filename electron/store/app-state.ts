import type { FailurePlace } from '#shared/triggers/bursts.ts'
import type { Miss } from '#shared/triggers/records.ts'
import type { Database } from './database.ts'

export interface WindowPlace {
  x: number
  y: number
  width: number
  height: number
  isMaximized: boolean
}

/** How far the phone has been told and heard. */
export interface PhonePlace {
  messenger: string
  /** Keys in those two tables. */
  inbox: number
  tasks: number
  /** When it was last told how many more tasks wait, and when that a button is dead. */
  counted: number
  refused: number
  failures: FailurePlace
}

/** What a rename does to files. */
export interface FileChanges {
  rewrites: { file: string; before: string; after: string }[]
  moves: [from: string, to: string][]
}

/** A worker that is on for a cluster's queue. */
export type ClusterWorker = { name: string; misses: Miss[]; notice: string | null }

interface Remembered {
  phone: PhonePlace | null
  recentWorkspaces: string[]
  windowPlace: WindowPlace
  /** Where the person last saved a file from the window. */
  saveFolder: string
  /** These three are stores of the window, as it writes them. */
  preferences: string | null
  composer: string | null
  workerDialogs: string | null
  /** When each cluster's list of runs was last read for each workspace. */
  clusterLooks: Record<string, number>
  /** By workspace, when the latest of the cluster's runs that were pruned here had ended. */
  clusterPruned: Record<string, number>
  /** By workspace. */
  clusterWorkers: Record<string, ClusterWorker[]>
  /** A damaged database that the person has not been told of yet. */
  setAside: string | null
  /** Set from before a rename touches a file until its rows are committed. */
  unfinishedRename: FileChanges | null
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
