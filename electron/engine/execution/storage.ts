import type { TracedRun } from '#shared/debug/traces.ts'
import type { RunFiles } from '#shared/files/access.ts'
import type { Effect } from '#shared/permissions/effects.ts'
import type { Action } from '#shared/run/changes.ts'
import type { Outcome, RunStart } from '#shared/run/events.ts'
import type { SaveLog } from '#shared/run/saves.ts'
import type { Usage } from '#shared/run/usage.ts'
import type { SharedStateStorage, StateStorage } from '#shared/run/workflow-state.ts'

export type ItemResult = { outcome: Outcome; usage: Usage; actions: Action[] }

/** Where an item's call can be a run of its own, on another machine. */
export interface ItemRuns {
  /** Starts it, unless that has been done. It gives nothing if the run has come to wait. */
  run(start: RunStart, signal: AbortSignal): Promise<ItemResult | undefined>
  stop(id: string): void
}

/** All that an order needs of what is kept outside its run's journal. Whoever drives the run decides where that is. */
export interface RunStorage {
  readonly saveLog: SaveLog
  readonly state: StateStorage
  readonly shared?: SharedStateStorage
  readonly items?: ItemRuns
  filesOf(run: string): RunFiles
  /** Whether someone has answered "Always allow" to this in the workspace. */
  isApproved(workspace: string, approval: string): boolean
  approvalsOf(workspace: string): string[]
  approve(workspace: string, approval: string): void
  /** Says what a run that a watch started is about to do, so that the watch does not take its output for a new file. */
  noteWatchEffect(start: RunStart, effect: Effect): void
  /** Another run, with the names that things had at a later moment. Undefined if it has been deleted. */
  earlierRun(run: string, asOf: number): TracedRun | undefined
}
