/** What a person can sign in to in the browser, by the words that messages use. */
const KINDS = { connection: 'the connection', server: 'the MCP server', mailbox: 'the mail account' }

export const SIGN_IN_KINDS = Object.keys(KINDS) as [SignInKind, ...SignInKind[]]
export type SignInKind = keyof typeof KINDS
export type SignInName = { kind: SignInKind; name: string }

/** It is set up in Settings, and holds for every workspace. */
export function isUsersOwn(kind: SignInKind): boolean {
  return kind === 'mailbox'
}

/** As in `the connection "shop"`. */
export function signInSubject({ kind, name }: SignInName): string {
  return `${KINDS[kind]} "${name}"`
}

/** `lapsed` has the reason why it no longer holds. */
export type SignInState = { status: 'signed_in' | 'signed_out' } | { status: 'lapsed'; reason: string }

/** Where the person has to go. With a `code`, they type that in there, on any device. */
export type SignInPrompt = { url: string; code?: string }

/** Of a workspace's tasks, those for one sign-in count as the first of them. */
export function withSignInsOnce<T>(tasks: readonly T[], signInOf: (task: T) => SignInName | undefined): T[] {
  const seen = new Set<string>()
  return tasks.filter((task) => {
    const signIn = signInOf(task)
    return !signIn || (!seen.has(signInSubject(signIn)) && seen.add(signInSubject(signIn)))
  })
}
