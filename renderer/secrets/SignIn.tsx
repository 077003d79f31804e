import { LogIn } from 'lucide-react'
import type { ReactNode } from 'react'
import { create } from 'zustand'
import type { SignInName, SignInPrompt, SignInState } from '#shared/connections/sign-in.ts'
import { messageOf } from '#shared/errors.ts'
import { announce, call } from '../core/api.ts'
import { Button } from '../ui/Button.tsx'
import { Notice } from '../ui/Notice.tsx'
import { StatusGlyph } from '../ui/StatusGlyph.tsx'

export type SignInTarget = SignInName & { workspace: string }
type Attempt = { prompt?: SignInPrompt; error?: string }

/** Outside any view, since the person may look at another while the browser is open. */
const useAttempts = create<Record<string, Attempt | undefined>>(() => ({}))

const keyOf = ({ workspace, kind, name }: SignInTarget): string => JSON.stringify([workspace, kind, name])

export async function signIn(target: SignInTarget): Promise<void> {
  const key = keyOf(target)
  let attempt: Attempt | undefined = {}
  useAttempts.setState({ [key]: attempt })
  /** False if it has been cancelled. */
  function become(next: Attempt | undefined): boolean {
    if (useAttempts.getState()[key] !== attempt) return false
    attempt = next
    useAttempts.setState({ [key]: next })
    return true
  }
  try {
    const prompt = await call('signIns.start', target)
    if (become({ prompt })) window.open(prompt.url)
    await call('signIns.finish', target)
    become(undefined)
  } catch (error) {
    become({ error: messageOf(error) })
  }
  announce({ topic: 'workflows' })
}

function cancel(target: SignInTarget): Promise<void> {
  useAttempts.setState({ [keyOf(target)]: undefined })
  return call('signIns.cancel', target)
}

async function signOut(target: SignInTarget): Promise<void> {
  await call('signIns.signOut', target)
  announce({ topic: 'workflows' })
}

interface SignInProps {
  target: SignInTarget
  /** Left out where it is plain that a sign-in is needed. */
  state?: SignInState
  /** It may work without one. */
  isOptional?: boolean
}

function Waiting({ prompt }: { prompt?: SignInPrompt }): ReactNode {
  return (
    <>
      <StatusGlyph status="running" />
      <span className="grow" role="status">
        {prompt ? `Finish signing in at ${new URL(prompt.url).host}, in your browser.` : 'Starting the sign-in…'}
        {prompt?.code && (
          <>
            {' '}
            Your code is <code>{prompt.code}</code>.
          </>
        )}
      </span>
      {prompt && (
        <Button look="quiet" onClick={() => window.open(prompt.url)}>
          Open it again
        </Button>
      )}
    </>
  )
}

function Standing({ state }: { state: SignInState }): ReactNode {
  const [status, text] =
    state.status === 'lapsed'
      ? (['waiting', state.reason] as const)
      : state.status === 'signed_in'
        ? (['done', 'Signed in'] as const)
        : (['pending', 'Not signed in'] as const)
  return (
    <>
      <StatusGlyph status={status} />
      <span className="grow" role="status">
        {text}
      </span>
    </>
  )
}

/** How a sign-in stands, with the button for what comes next. That stays one button, so it keeps the focus. */
export function SignIn({ target, state, isOptional }: SignInProps): ReactNode {
  const attempt = useAttempts((attempts) => attempts[keyOf(target)])
  const isWaiting = attempt !== undefined && attempt.error === undefined
  const isSignedIn = state?.status === 'signed_in'
  const [label, act] = isWaiting ? ['Cancel', cancel] : isSignedIn ? ['Sign out', signOut] : ['Sign in', signIn]
  return (
    <>
      <div className="row">
        {isWaiting ? <Waiting prompt={attempt.prompt} /> : state && <Standing state={state} />}
        <Button
          look={act === signIn && !isOptional ? 'primary' : 'plain'}
          icon={act === signIn ? LogIn : undefined}
          onClick={() => act(target)}
        >
          {label}
        </Button>
      </div>
      {attempt?.error && !isSignedIn && <Notice tone="error">{attempt.error}</Notice>}
    </>
  )
}
