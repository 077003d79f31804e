// What Temporal holds and is told. Open histories are replayed with these shapes, so only add to them.

/** A value that only Stepwell's machines can read: its sealed bytes, or the name of a file in the store that has them. */
export type Parcel = string

/** How far a journal is agreed: a segment's file, how many of its bytes count, and the number of events up to there. */
export type Head = { segment: string; bytes: number; length: number }

/** One try of one `drive`. Temporal numbers both, so a later owner always has a greater one. */
export type Epoch = { round: number; attempt: number }

export type Signal = { key: number; task?: string; body?: Parcel }

/** A run's memo, which a client can read with no runner there. */
export type RunMemo = {
  head: Head
  phase: 'queued' | 'running' | 'waiting' | 'ended'
  runner?: string
  /** Why it ended with no word of that in its journal. */
  fault?: Parcel
}

export type RunState = RunMemo & {
  round?: number
  wakeAt?: number
  /** Those that no commit has read. One with no task is a stop. */
  signals?: Signal[]
  lastSignal?: number
  /** The journal's length when a task was last closed. */
  closedAt?: number
  /** How many owners have died since it last moved on. */
  crashes?: number
}

/** `last` is the key of the latest signal that there has been. */
export type Heard = { signals: Signal[]; last: number }
export type Claimed = Heard & { head: Head; crashes: number }

export type Commit = {
  epoch: Epoch
  head: Head
  phase: Exclude<RunMemo['phase'], 'queued'>
  wakeAt?: number
  signalsRead: number[]
  isProgress: boolean
  closesTasks: boolean
  firesTimer: boolean
}

/** How full the history is. Once it is `long` the owner should hand the run back, and once it is `full` it has to. */
export type Fullness = 'short' | 'long' | 'full'

export type Answer = { task: string; body: Parcel; deadline?: number; seen: number }

export type DriveOrder = { run: string; round: number; refusals: number }

/** With `refused`, another runner is asked. With `fault`, the run is given up. */
export type DriveResult = { refused?: true; fault?: Parcel }

/** The types of the failures that validators give. */
export type Rejection = 'stale' | 'behind' | 'gone' | 'late'

/** `worker` is for the memo alone. */
export type WorkerState = { name: string; isWatched: boolean; worker: Parcel }

export type RegisterState = { version: number; value?: Parcel }

export const RUN_WORKFLOW = 'stepwellRun'
/** The same, for an item of another run. */
export const ITEM_WORKFLOW = 'stepwellItem'
export const WORKER_WORKFLOW = 'stepwellWorker'
export const REGISTER_WORKFLOW = 'stepwellRegister'
