import type { ErrorCode } from '../errors.ts'
import { titleOf } from '../flow/file/workflow.ts'
import { excerpt } from '../wording.ts'
import type { RunEvent } from './events.ts'
import { withAncestors } from './queries.ts'
import type { Run, StepRun } from './state.ts'
import { subjectOfItem } from './subject.ts'

// What went wrong in a run, in the few words that a list has room for.

const LONGEST_REASON = 400

/** `step` is a path with no items or rounds in it, so that like failures have the same. `title` is that step's. */
export type Trouble = {
  code: ErrorCode | 'failed_items' | 'warning'
  step: string | null
  title: string | null
  reason: string
}

/** What a run has got past. */
export interface Flaws {
  /** By path, the items that failed in steps which keep going. */
  items: Map<string, Trouble>
  warnings: number
  firstWarning: Trouble | undefined
}

function troubleAt(stepRun: StepRun, code: Trouble['code'], message: string): Trouble {
  const items = [...withAncestors(stepRun)].filter((above) => above.kind === 'step' && above.index !== undefined)
  return {
    code,
    step: stepRun.path.replace(/\[\d+\]|[@#]\d+/g, ''),
    title: titleOf(stepRun.node.step),
    reason: excerpt([...(items as StepRun[]).map(subjectOfItem), message].join(': '), LONGEST_REASON),
  }
}

/** Noted as they happen, since a run that is driven lets go of its finished items. */
export function noteFlaws({ flaws }: Run, stepRun: StepRun, event: RunEvent): void {
  const note = event.type === 'recorded' ? event.note : undefined
  const warning = event.type === 'link.decided' ? stepRun.warning : note?.kind === 'warning' && note.message
  if (warning) {
    flaws.warnings += 1
    flaws.firstWarning ??= troubleAt(stepRun, 'warning', warning)
  }
  if (stepRun.index === undefined || !stepRun.node.step.keep_going) return
  // A call that is tried again may mend an item.
  if (stepRun.phase !== 'failed') flaws.items.delete(stepRun.path)
  else flaws.items.set(stepRun.path, troubleAt(stepRun, 'failed_items', stepRun.failure?.message ?? ''))
}

/** Why a run failed, or else the first thing that one which is done got past. */
export function troubleOf({ status, root, nodes, flaws }: Run): Trouble | undefined {
  if (status === 'done') return flaws.items.values().next().value ?? flaws.firstWarning
  if (status !== 'failed') return undefined
  const { error, cause } = root.outcome ?? {}
  const [code, where] = [cause?.code ?? 'other', nodes.get(cause?.step ?? '')]
  return where?.kind === 'step'
    ? troubleAt(where, code, where.failure?.message ?? error ?? '')
    : { code, step: null, title: null, reason: excerpt(error ?? '', LONGEST_REASON) }
}

/** Runs of a workflow that have the same went wrong for one reason. */
export function causeKey({ code, step }: Pick<Trouble, 'code' | 'step'>): string {
  return `${code} ${step ?? ''}`
}
