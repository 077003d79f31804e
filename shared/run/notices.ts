import { runName } from '../chat.ts'
import { counted, excerpt } from '../wording.ts'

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

/** The latest of several is named first. */
export function failuresNotice(failures: (Told & { error: string | null })[]): { title: string; body: string } {
  const [name = '', another] = new Set(failures.map(({ workflow }) => runName(workflow)))
  const [latest, ...earlier] = failures.toReversed()
  if (latest && earlier.length === 0)
    return { title: `${name} failed`, body: withSubject(latest.subject, latest.error) }
  const subjects = failures
    .toReversed()
    .map(({ workflow, subject }) => (another ? `${runName(workflow)} ${subject}`.trim() : subject))
  return {
    title: `${counted(failures.length, 'run')} ${another ? '' : `of ${name} `}failed`,
    body: named(subjects) || (latest?.error ?? ''),
  }
}
