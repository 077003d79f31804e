import { titleOf } from '#shared/flow/file/workflow.ts'
import { earlierRounds } from '#shared/run/receipt.ts'
import type { Frame, StepRun } from '#shared/run/state.ts'

export interface StepRow {
  stepRun: StepRun
  /** Stays the same from one round to the next, and differs from the round's own row. */
  key: string
  depth: number
  /** Set on the row of one round. */
  isRound: boolean
  canOpen: boolean
}

export function labelOf({ stepRun, isRound }: Pick<StepRow, 'stepRun' | 'isRound'>): string {
  if (stepRun.index !== undefined) return `Item ${stepRun.index + 1}`
  return isRound ? `Round ${stepRun.visit + 1}` : titleOf(stepRun.node.step)
}

/** The steps of a run, and under those that are opened their rounds, items and called workflows. */
export function stepRows(root: Frame, opened: ReadonlySet<string>): StepRow[] {
  const rows: StepRow[] = []
  function add(stepRun: StepRun, depth: number, isRound = false): void {
    const hasRounds = !isRound && stepRun.previous !== undefined
    const key =
      isRound || stepRun.index !== undefined ? `${stepRun.path} ` : `${stepRun.frame.path}${stepRun.node.step.id}`
    const canOpen = hasRounds || Boolean(stepRun.list?.items.length) || stepRun.calls !== undefined
    rows.push({ stepRun, key, depth, isRound, canOpen })
    if (!canOpen || !opened.has(key)) return
    const inner = hasRounds
      ? [...earlierRounds(stepRun), stepRun]
      : (stepRun.list?.items ?? stepRun.calls?.flatMap(({ steps }) => steps) ?? [])
    for (const runNode of inner) add(runNode, depth + 1, hasRounds)
  }
  for (const stepRun of root.steps) add(stepRun, 0)
  return rows
}
