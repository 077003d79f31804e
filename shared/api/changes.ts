import { z } from 'zod'
import type { RunChanges, Undone, UndoReport } from '../run/changes.ts'
import { gives, run, text } from './call.ts'

/** The first of a run's files and actions, with no diffs. `count` is of them all. */
export type ShownChanges = RunChanges & { count: number; canUndo: boolean }

export const CHANGE_CALLS = {
  'changes.list': gives<ShownChanges>()({ run, limit: z.int().nonnegative() }),
  'changes.undone': gives<Undone | null>()({ run }),
  'changes.diff': gives<string | null>()({ run, path: text }),
  'changes.foresee': gives<UndoReport>()({ run }),
  /** Unless it may go `partly`, it changes nothing where one file cannot be put back. */
  'changes.undo': gives<UndoReport>()({ run, partly: z.boolean() }),
}
