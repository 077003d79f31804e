// The log of saves. It tells what came of one that a crash cut off, what a run changed, and how to undo that.

/** In place of a hash. A file that is too large to keep is not read. */
export const NO_FILE = 'none'
export const UNREAD = 'unread'

/** Of what files held before a save: the largest that is kept, and how much of the latest, in all runs together. */
export const KEPT = { fileBytes: 10 * 1024 * 1024, allBytes: 500 * 1024 * 1024 }

/** No diff is made of a larger file. */
export const LARGEST_COMPARED = 1024 * 1024

/** Bytes that are added at `start`. `before` is `NO_FILE` where that makes the file. */
export type Appending = { kind: 'append'; id: string; start: number; bytes: Uint8Array; before: string | null }

/**
 * The whole file is written, from one hash to another. `bytes` is JSON: for `rows` those that a workbook gains, and for
 * an `undo` its `Cut`s.
 */
export type Rewriting = {
  kind: 'replace' | 'rows' | 'undo'
  id: string
  before: string
  after: string
  bytes?: Uint8Array | null
}

/** A save that is about to be made. Its id begins with its run's and its step's path, each with a space after it. */
export type SaveIntent = Appending | Rewriting
export type SaveOutcome = 'done' | 'undone' | 'unknown'

/** One that was made, or may have been. */
export type LoggedSave = SaveIntent & { key: number; run: string; outcome: SaveOutcome | null }

/** What a file holds before it is written whole, for an undo, and afterwards, for a diff. */
export type Contents = { before?: Uint8Array | undefined; after?: Uint8Array | undefined }

/** Saves of any process. After a crash, the next to take a file's lock settles what was under way. */
export interface SaveLog {
  /** It survives a power cut. */
  begin(file: string, intents: SaveIntent[], contents?: Contents): void
  /** In the order in which they were begun. */
  unsettled(file: string): SaveIntent[]
  settle(ids: string[], outcome: SaveOutcome): void
  /** One that was never begun is `undone`, and one that is not settled `unknown`. */
  outcomeOf(id: string): SaveOutcome
  /** Set where other machines may save too, whom a file's lock does not keep out. */
  inTurn?<T>(
    place: { target: string; file: string; isAppend: boolean },
    signal: AbortSignal,
    save: () => Promise<T>,
  ): Promise<T>
}

/** The log as it is read afterwards. */
export interface SaveHistory extends SaveLog {
  /** Those of one run, in order. */
  ofRun(run: string, file: string): LoggedSave[]
  /** Those of all runs, in order, from a key on. */
  ofFile(file: string, from: number): LoggedSave[]
  /** Undefined if the run has not kept what has that hash. */
  kept(run: string, hash: string): Uint8Array | undefined
}
