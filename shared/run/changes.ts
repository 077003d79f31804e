import { titleOf } from '../flow/file/workflow.ts'
import { excerpt } from '../wording.ts'
import type { Detail, RunEvent } from './events.ts'
import { withAncestors } from './queries.ts'
import type { Run } from './state.ts'

// What a run changed in the world. Files come from the log of saves, and all else from the journal.

/** A mail, a request, a database write or a tool's call. It is `unsure` unless it was seen to end well, and `held` in a trial. */
export interface Action {
  path: string
  /** The step's title, and its item. */
  step: string
  action: string
  details: Detail[]
  outcome: 'done' | 'unsure' | 'held'
}

export interface FileChange {
  path: string
  did: 'created' | 'replaced' | 'added' | 'unchanged' | 'unsure'
  undone: boolean
  /** Null where it cannot be shown as text. */
  diff?: string | null
}

export interface RunChanges {
  files: FileChange[]
  actions: Action[]
}

/** How much of a run's files an undo has put back. */
export type Undone = 'wholly' | 'partly'

export const UNDONE_TEXTS = { wholly: 'Its files have been put back.', partly: 'Some of its files have been put back.' }

/** For lists, beside its status. */
export function runLabel({ trial, undone }: { trial?: true; undone?: Undone | null }): string | undefined {
  return trial ? 'Trial' : undone ? (undone === 'wholly' ? 'Undone' : 'Partly undone') : undefined
}

/** What an undo would do, or has done. */
export interface UndoReport {
  files: { path: string; does: keyof typeof UNDOING }[]
  /** Why each of the other files is left as it is. */
  blocked: string[]
  /** What no undo takes back. */
  stays: string[]
}

export const UNDOING = {
  restores: 'gets back what it held before',
  deletes: 'is deleted, since the run made it',
  'takes out': 'loses what the run added',
  'keeps header': 'loses what the run added, but for its first line, which heads the rows added since',
  nothing: 'is as it was already',
}

export const FILE_DID: Record<FileChange['did'], string> = {
  created: 'Created',
  replaced: 'Replaced',
  added: 'Added to',
  unchanged: 'Saved with no change',
  unsure: 'May have been saved',
}

export const TRIAL_TEXT = 'It reads and asks models, but saves, sends and remembers nothing.'

/** A run's actions in order, and those that a later event may be about, by their paths and names. */
export type ActionLog = { all: Set<Action>; open: Map<string, Action> }

function stepText(run: Run, path: string): string {
  const runNode = run.nodes.get(path)
  if (runNode?.kind !== 'step') return ''
  const items = [...withAncestors(runNode)].flatMap((above) =>
    above.kind === 'step' && above.index !== undefined ? above.index + 1 : [],
  )
  return `${titleOf(runNode.node.step)}${items.length > 0 ? `, item ${items.reverse().join('.')}` : ''}`
}

export function noteAction({ all, open }: ActionLog, run: Run, event: RunEvent): void {
  if (event.type !== 'change.begun' && event.type !== 'change.held' && event.type !== 'change.ended') return
  const key = `${event.path} ${event.name}`
  const known = open.get(key)
  if (event.type === 'change.ended') {
    open.delete(key)
    if (known && event.hadEffect) known.outcome = 'done'
    else if (known) all.delete(known)
  } else if (event.type === 'change.begun' || !known) {
    const { path, action, details } = event
    const outcome = event.type === 'change.held' ? 'held' : 'unsure'
    const noted: Action = { path, step: stepText(run, path), action, details, outcome }
    all.add(noted)
    open.set(key, noted)
  }
}

/** On one line. */
export function actionText({ action }: Pick<Action, 'action'>): string {
  return excerpt(action.trim().replace(/\s*\n\s*/g, ' · '), 200)
}

export function hasChanges({ files, actions }: RunChanges): boolean {
  return files.length + actions.length > 0
}

export function changesHeading(isTrial: boolean | undefined): string {
  return isTrial ? 'What it would have changed' : 'What it changed'
}

export function changesText({ files, actions }: RunChanges): string {
  const indented = (text: string): string => text.replace(/^/gm, '    ')
  return [
    ...files.flatMap(({ path, did, undone, diff }) => [
      `${FILE_DID[did]}: ${path}${undone ? ' (undone)' : ''}`,
      ...(diff ? [indented(diff)] : []),
    ]),
    ...actions.flatMap((one) => [
      `${one.step}: ${actionText(one)}${one.outcome === 'unsure' ? ' (may or may not have taken effect)' : ''}`,
      ...one.details.map(({ text }) => indented(text)),
    ]),
  ].join('\n')
}
