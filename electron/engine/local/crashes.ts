import { simpleForm } from '#shared/forms/form.ts'
import type { Task } from '#shared/run/events.ts'
import { newId } from '../execution/ids.ts'

// A run that ends its process would do so again at every start, and the app could never stay open.

/** It is held and not failed, since every run of that process has the same count, and only one is the cause. */
export const CRASHES_TO_HOLD = 4
/** Even reading its journal may be what does it. */
export const CRASHES_TO_FAIL = 7

export function crashText(crashes: number): string {
  return `Stepwell crashed or was killed ${crashes} times while this run was at the same point.`
}

export function crashTask(crashes: number): Task {
  return {
    id: newId(),
    kind: 'interrupted',
    title: 'This run may be crashing Stepwell',
    note: `${crashText(crashes)} It is held until you choose, and what it has done is kept either way.`,
    details: [],
    form: simpleForm({ retry: 'Try it again', stop: 'Stop the run' }),
  }
}
