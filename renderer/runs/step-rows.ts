import { titleOf } from '#shared/flow/file/workflow.ts'
import { earlierRounds } from '#shared/run/receipt.ts'
import type { Frame, Work } from '#shared/run/state.ts'

export interface StepRow {
  work: Work
  /** Stays the same from one round to the next, and differs from the round's own row. */
  key: string
  depth: number
  /** Set on the row of one round. */
  isRound: boolean
  canOpen: boolean
}

export function labelOf({ work, isRound }: Pick<StepRow, 'work' | 'isRound'>): string {
  if (work.index !== undefined) return `Item ${work.index + 1}`
  return isRound ? `Round ${work.visit + 1}` : titleOf(work.node.step)
}

/** The steps of a run, and under those that are opened their rounds, items and called workflows. */
export function stepRows(root: Frame, opened: ReadonlySet<string>): StepRow[] {
  const rows: StepRow[] = []
  function add(work: Work, depth: number, isRound = false): void {
    const hasRounds = !isRound && work.previous !== undefined
    const key = isRound || work.index !== undefined ? `${work.path} ` : `${work.frame.path}${work.node.step.id}`
    const canOpen = hasRounds || Boolean(work.list?.items.length) || work.calls !== undefined
    rows.push({ work, key, depth, isRound, canOpen })
    if (!canOpen || !opened.has(key)) return
    const inner = hasRounds
      ? [...earlierRounds(work), work]
      : (work.list?.items ?? work.calls?.flatMap(({ steps }) => steps) ?? [])
    for (const part of inner) add(part, depth + 1, hasRounds)
  }
  for (const work of root.steps) add(work, 0)
  return rows
}
