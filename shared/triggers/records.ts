// What the store keeps for triggers, in the shapes in which `electron/triggers` gets it.

/** One or more times at which a trigger was to run and did not. */
export interface Miss {
  time: number
  count: number
  reason: string
}

/** A file that one of a trigger's runs was about to write. */
export interface Output {
  key: number
  path: string
  isRunning: 0 | 1
  /** The time of the run's latest event. */
  until: number | null
}

/** A file as a trigger last dealt with it. */
export interface SeenFile {
  /** Its size and time, which say cheaply that it has not changed. */
  version: string
  identity: string | null
  /** Of its bytes. Null until they have been read, and empty if they could not be. */
  digest: string | null
}
