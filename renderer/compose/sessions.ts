import { create } from 'zustand'
import { persist } from 'zustand/middleware'
import { type ComposedDraft, type DraftProblem, NONE_PASSED, type Turn } from '#shared/api/compose.ts'
import { type ErrorCode, toFailure } from '#shared/errors.ts'
import type { Mode } from '#shared/permissions/modes.ts'
import { addUsage, NO_USAGE, type Usage } from '#shared/run/usage.ts'
import { call } from '../core/api.ts'
import { useEditor } from '../core/editor-store.ts'
import { DATABASE_STORAGE } from '../core/storage.ts'
import { cancelCompose } from './progress.ts'

/** What a conversation is about: the open workflow or, with no name, a new one. */
export interface Subject {
  workspace: string
  name?: string
}

export interface ComposeError {
  code?: ErrorCode
  message: string
  problems: DraftProblem[]
}

export interface Session {
  turns: Turn[]
  /** It stays here until the composer has answered it, so that a failure or a quit loses nothing. */
  typed: string
  /** Those suggested for the question that is open. */
  answers?: string[]
  /** `before` is the text that it changes: the open workflow's, or the previous draft's. */
  draft?: ComposedDraft & { before?: string }
  chosen: { name?: string; mode?: Mode }
  usage: Usage
  pending?: { id: string; words: string }
  /** Its name is in what users have stored. */
  trouble?: ComposeError & { words: string }
}

const FRESH: Session = { turns: [], typed: '', chosen: {}, usage: NO_USAGE }

const keyOf = ({ workspace, name = '' }: Subject): string => `${workspace}\n${name}`

/** A conversation outlasts its dialog and the app, until its draft is taken or it is started over. */
export const useSessions = create(
  persist(() => ({ sessions: {} as Record<string, Session> }), {
    name: 'composer',
    storage: DATABASE_STORAGE,
    skipHydration: true,
    partialize: ({ sessions }) => ({
      sessions: Object.fromEntries(Object.entries(sessions).map(([key, { pending: _, ...kept }]) => [key, kept])),
    }),
  }),
)

function sessionOf(subject: Subject): Session {
  return useSessions.getState().sessions[keyOf(subject)] ?? FRESH
}

export function useSession(subject: Subject): Session {
  return useSessions(({ sessions }) => sessions[keyOf(subject)] ?? FRESH)
}

export function update(subject: Subject, change: Partial<Session>): void {
  useSessions.setState(({ sessions }) => ({
    sessions: { ...sessions, [keyOf(subject)]: { ...sessionOf(subject), ...change } },
  }))
}

export function stop(subject: Subject): void {
  const { pending } = sessionOf(subject)
  cancelCompose(pending?.id)
  if (pending) update(subject, { pending: undefined })
}

export function forget(subject: Subject): void {
  stop(subject)
  useSessions.setState(({ sessions: { [keyOf(subject)]: _, ...sessions } }) => ({ sessions }))
}

/** The first words go back into the box, to be put another way. */
export function startOver(subject: Subject): void {
  const { turns, chosen } = sessionOf(subject)
  forget(subject)
  update(subject, { typed: turns[0]?.text ?? '', chosen })
}

export async function send(subject: Subject, words: string): Promise<void> {
  const { turns: earlier, typed, draft, chosen, usage: spent, pending } = sessionOf(subject)
  if (pending || !words.trim()) return
  const id = crypto.randomUUID()
  const turns: Turn[] = [...earlier, { kind: 'user', text: words.trim() }]
  const existing = subject.name === undefined ? undefined : { name: subject.name, text: useEditor.getState().text }
  // A draft of a workflow that has been edited since would undo those edits.
  const latest = draft && (!existing || draft.before === existing.text) ? draft : undefined
  update(subject, { pending: { id, words }, trouble: undefined })

  const reply = await call('compose.workflow', {
    id,
    workspace: subject.workspace,
    turns,
    existing,
    draft: latest && { name: latest.name, text: latest.text },
    ...chosen,
  }).catch(toFailure)
  if (sessionOf(subject).pending?.id !== id) return
  if ('code' in reply) return update(subject, { pending: undefined, trouble: { ...reply, problems: [], words } })

  const over: Partial<Session> = { pending: undefined, usage: addUsage(spent, reply.usage) }
  if (reply.outcome === 'failed') {
    const message = `${NONE_PASSED} Try again, or say it another way. The last one had these problems:`
    return update(subject, { ...over, trouble: { message, problems: reply.problems, words } })
  }
  const answered = { ...over, typed: typed === words ? '' : typed }
  if (reply.outcome === 'question') {
    const question: Turn = { kind: 'question', text: reply.question }
    return update(subject, { ...answered, turns: [...turns, question], answers: reply.answers })
  }
  update(subject, {
    ...answered,
    turns: [...turns, { kind: 'summary', text: reply.summary }],
    answers: undefined,
    draft: { ...reply, before: (existing ?? latest)?.text },
  })
}
