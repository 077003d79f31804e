import { type Cause, Refusal } from '#shared/errors.ts'
import { imapServerOf, MAIL_PRESETS, type MailAccountSettings, smtpServerOf } from '#shared/mail/account.ts'
import type { UserSettings } from '#shared/settings.ts'
import { own } from '#shared/value.ts'
import { suggestion } from '#shared/wording.ts'
import type { Guard } from '../http/guard.ts'
import type { Mask } from '../masking.ts'
import { type Revealed, reveal, spelledOutIn } from '../revealing.ts'
import { accessToken } from '../sign-in/access.ts'
import type { Client, SignIn } from '../sign-in/kept.ts'

/** With its secrets filled in. */
export type MailAccount = MailAccountSettings & { name: string }
export type MailCall = { mask: Mask; signal: AbortSignal }
export type Login = { user: string } & ({ pass: string } | { accessToken: string })

export const UNUSABLE_ACCOUNT: Cause = { code: 'mail_account_unusable', details: {} }

/** The user's own settings name the token service, as they do the mail servers, so the limits on the web do not hold. */
export const MAIL_GUARD: Guard = {
  web: { enabled: true, allow_private: true, allow_domains: [], deny_domains: [] },
  permit: async () => undefined,
}

/** A server has turned the login down, before anything was done. */
export class LoginRefused extends Refusal {
  constructor(server: string, login: Login | undefined, said: string) {
    const fault =
      login && 'accessToken' in login
        ? `refused the sign-in. Check that it was made as ${login.user}, and that the account allows IMAP and SMTP.`
        : 'refused the user or password. Check them in Settings.'
    super(`${server} ${fault} ${said}`, UNUSABLE_ACCOUNT)
  }
}

/** An account as the settings have it. With no name, the first. */
export function findMailAccount({ email }: UserSettings, name = Object.keys(email)[0]): MailAccount {
  if (name === undefined) throw new Refusal('There is no mail account yet. Add one in Settings.', UNUSABLE_ACCOUNT)
  const account = own(email, name)
  if (account) return { ...account, name }
  const hint = suggestion(name, Object.keys(email))
  throw new Refusal(`There is no mail account "${name}" in Settings.${hint}`, UNUSABLE_ACCOUNT)
}

export async function mailAccount(settings: UserSettings, name?: string): Promise<Revealed<MailAccount>> {
  const account = findMailAccount(settings, name)
  return reveal(account, spelledOutIn(account))
}

/** Undefined for an account with no `oauth`. */
export function mailSignIn(account: MailAccount): (SignIn & { client: Client }) | undefined {
  const { name, preset, oauth } = account
  if (!oauth) return undefined
  const { token_url, ...client } = { ...(preset && MAIL_PRESETS[preset].oauth), ...oauth }
  if (!token_url || !client.authorization_url) {
    const message = `The mail account "${name}" needs a "preset", or else "authorization_url" and "token_url" under "oauth".`
    throw new Refusal(message, UNUSABLE_ACCOUNT)
  }
  const hosts = [imapServerOf(account), smtpServerOf(account)].flatMap((server) => server?.host ?? [])
  const recipient = `${account.user} at ${[...new Set(hosts)].join(' and ')}`
  return { kind: 'mailbox', name, recipient, client: { ...client, token_url, grant: 'code' } }
}

/** Gives `work` what to log in with, if anything. A token that is refused is renewed, once. */
export async function withLogin<T>(
  account: MailAccount,
  call: MailCall,
  work: (login: Login | undefined) => Promise<T>,
): Promise<T> {
  const [{ user, password = '' }, signIn] = [account, mailSignIn(account)]
  call.mask.add(password)
  if (!user !== !(password || signIn)) {
    const has = user ? 'a user but no password' : `${signIn ? 'a sign-in' : 'a password'} but no user`
    throw new Refusal(`The mail account has ${has}. Set it in Settings.`, UNUSABLE_ACCOUNT)
  }
  if (!user) return work(undefined)
  if (!signIn) {
    // A password too short to hide alone is still hidden as it is sent.
    call.mask.add(Buffer.from(`\0${user}\0${password}`).toString('base64'))
    return work({ user, pass: password })
  }
  const token = (refused?: string): Promise<string> => accessToken(signIn, { ...call, guard: MAIL_GUARD }, refused)
  const first = await token()
  return work({ user, accessToken: first }).catch(async (error: unknown) => {
    if (!(error instanceof LoginRefused)) throw error
    return work({ user, accessToken: await token(first) })
  })
}
