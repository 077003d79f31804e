import type { Refusal } from '../errors.ts'
import type { JsonObject } from '../value.ts'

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

/** A run that failed, or with no `run` a worker that Stepwell switched off or that `isUnstarted`. */
export interface LoggedFailure {
  key: number
  /** The same for those that Runs shows as one group. */
  cause: string
  run: string | null
  worker: string | null
  workflow: string | null
  step: string | null
  error: string
  input: string
  subject: string
  /** Set where the run is done, but for so many items. */
  failed_items?: number
  /** The worker is on, and could not start its run. */
  isUnstarted?: boolean
  /** It was started on the canvas a moment before. */
  wasWatched?: boolean
}

export interface FailureLog {
  latest(): number
  /** `last` is the key to go on from. */
  after(key: number, limit: number): { failures: LoggedFailure[]; last: number }
  find(key: number): LoggedFailure | undefined
  isSeenTo(key: number): boolean
}

/** Something that a messenger delivers, under the messenger's own id for it. */
export type Arrival = { id: string; body: JsonObject }
export type Received = { key: number; body: JsonObject }

/** All that comes for one bot or topic. */
export interface Feed {
  id: string
  /** Calls `keep` whenever the server answers, before it confirms anything. Unless it `waits`, it ends with what is there. */
  read(keep: (arrivals: Arrival[]) => void, signal: AbortSignal, waits: boolean): Promise<void>
}

export interface Inbox {
  /** Has the feed read for as long as this is called every few seconds. Gives why it cannot be. */
  listen(feed: Feed): Refusal | undefined
  /** Brings in what has come up to now. */
  catchUp(feed: Feed): Promise<void>
  latest(): number
  after(feed: Feed, key: number): Received[]
}
