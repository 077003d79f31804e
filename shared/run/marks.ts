import { type ClusterStanding, clusterTag } from '../cluster.ts'
import { counted } from '../wording.ts'
import { runLabel, UNDONE_TEXTS, type Undone } from './changes.ts'
import type { RunStatus } from './events.ts'

/** How a list shows a run: its status, unless that would mislead. */
export const RUN_MARKS = {
  running: 'Running',
  waiting: 'Waiting',
  done: 'Done',
  flawed: 'Done, with problems',
  quiet: 'Nothing new',
  failed: 'Failed',
  mended: 'Mended',
  stopped: 'Stopped',
  rejected: 'Rejected',
} satisfies Record<RunStatus | 'flawed' | 'quiet' | 'mended', string>

export type RunMark = keyof typeof RUN_MARKS

/** `2 failed items and 1 warning`. */
export function flawsText({ failed_items = 0, warnings = 0 }: { failed_items?: number; warnings?: number }): string {
  return [failed_items > 0 && counted(failed_items, 'failed item'), warnings > 0 && counted(warnings, 'warning')]
    .filter(Boolean)
    .join(' and ')
}

/** For a terminal: `done, with 1 warning`, `done, trial`, `failed, mended by a1b2`. */
export function standingText(
  run: Parameters<typeof flawsText>[0] & {
    status: RunStatus
    mark: RunMark
    sequel?: string
    trial?: true
    undone?: Undone
    cluster?: ClusterStanding
  },
): string {
  const { status, mark, sequel, cluster } = run
  if (status === 'running' && cluster && cluster.phase !== 'running') return clusterTag(cluster).label.toLowerCase()
  const later = sequel && `${mark === 'mended' ? 'mended by' : 'gone on from in'} ${sequel}`
  const flaws = status === 'done' && flawsText(run) && `with ${flawsText(run)}`
  return [status, mark === 'quiet' && 'nothing new', flaws, runLabel(run)?.toLowerCase(), later]
    .filter(Boolean)
    .join(', ')
}

/** Says that a run's work is not there in the world, or not all of it, or that it is done elsewhere. */
export function tagOf(run: {
  trial?: true
  isTest?: true
  undone?: Undone
  cluster?: ClusterStanding
}): { label: string; meaning: string } | undefined {
  const label = runLabel(run)
  if (label) return { label, meaning: run.undone ? UNDONE_TEXTS[run.undone] : 'It saved and sent nothing' }
  if (run.isTest) return { label: 'Test', meaning: 'It had pins, or ran only in part' }
  return run.cluster && clusterTag(run.cluster)
}
