import type { TracedRun } from '#shared/debug/traces.ts'
import type { RunFiles } from '#shared/files/access.ts'
import type { Effect } from '#shared/permissions/effects.ts'
import type { RunStart } from '#shared/run/events.ts'
import type { SaveLog } from '#shared/run/saves.ts'
import type { SharedStateStorage, StateStorage } from '#shared/run/workflow-state.ts'

/** All that an order needs of what is kept outside its run's journal. Whoever drives the run decides where that is. */
export interface RunStorage {
  readonly saveLog: SaveLog
  readonly state: StateStorage
  readonly shared?: SharedStateStorage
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
