import { counted } from '../wording.ts'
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
