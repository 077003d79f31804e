import { runName } from '../chat.ts'
import { counted, excerpt } from '../wording.ts'
import type { Trouble } from './flaws.ts'

// What notifications and toasts say of tasks and failed runs.

const MOST_NAMED = 3
const LONGEST_NAMED = 50

type Told = { workflow: string; subject: string }

export function withSubject(subject: string, text: string | null): string {
  return [subject, text].filter(Boolean).join(' · ')
}

/** The first few, and how many others there are. */
export function named(names: string[], count = names.length): string {
  const first = [...new Set(names.filter(Boolean))].slice(0, MOST_NAMED)
  const others = count - names.filter((name) => first.includes(name)).length
  const list = first.map((name) => excerpt(name, LONGEST_NAMED)).join(', ')
  return list && others > 0 ? `${list} and ${counted(others, 'other')}` : list
}

export function tasksNotice(waiting: number, opened: Told[]): string {
  const subjects = named(
    opened.map(({ subject }) => subject),
    waiting,
  )
  return `${counted(waiting, 'workflow task')} waiting${subjects && `: ${subjects}`}`
}

type Failed = { workflow: string; error: string | null; failed_items?: number; trouble?: Pick<Trouble, 'reason'> }

/** How many items failed in a run that is done but for those. 0 for one that failed itself. */
export function onlyItemsFailed({ error, failed_items = 0 }: Failed): number {
  return error === null ? failed_items : 0
}

export function failureTitle(failed: Failed): string {
  const items = onlyItemsFailed(failed)
  return `${items ? `${counted(items, 'item')} of ` : ''}${runName(failed.workflow)} failed`
}

export function failureReason({ error, trouble }: Failed): string {
  return error ?? trouble?.reason ?? ''
}

/** The latest of several is named first. */
export function failuresNotice(failures: (Told & Failed)[]): { title: string; body: string } {
  const [name = '', another] = new Set(failures.map(({ workflow }) => runName(workflow)))
  const [latest, ...earlier] = failures.toReversed()
  if (latest && earlier.length === 0)
    return { title: failureTitle(latest), body: withSubject(latest.subject, failureReason(latest)) }
  const subjects = failures
    .toReversed()
    .map(({ workflow, subject }) => (another ? `${runName(workflow)} ${subject}`.trim() : subject))
  const how = failures.some(onlyItemsFailed) ? 'went wrong' : 'failed'
  return {
    title: `${counted(failures.length, 'run')} ${another ? '' : `of ${name} `}${how}`,
    body: named(subjects) || (latest ? failureReason(latest) : ''),
  }
}
