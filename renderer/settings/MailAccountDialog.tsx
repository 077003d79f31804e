import { type ReactNode, useState } from 'react'
import type { MailAccountListing } from '#shared/api.ts'
import { toName } from '#shared/flow/file/name.ts'
import { MAIL_PRESETS, type MailPreset } from '#shared/mail/account.ts'
import { useSaveSecret } from '../secrets/useSaveSecret.ts'
import { Select } from '../ui/choices.tsx'
import { Field } from '../ui/Field.tsx'
import { FormDialog } from '../ui/FormDialog.tsx'
import { type TextField, TextFields } from '../ui/TextFields.tsx'
import { changeSetting, isPort } from './change.ts'

const USUAL_NAME = 'work'
const SERVICES = [
  { value: '', label: 'Any mail server' },
  ...Object.entries(MAIL_PRESETS).map(([value, { label }]) => ({ value, label })),
]
const LOGINS = [
  { value: 'password', label: 'A password' },
  { value: 'oauth', label: 'The browser (OAuth)' },
]
const ENCRYPTIONS = [
  { value: '', label: 'As its port has it' },
  { value: 'implicit', label: 'TLS from the start' },
  { value: 'starttls', label: 'STARTTLS' },
]
const MICROSOFT_HELP = 'Register an app in Microsoft Entra, for desktop, with the redirect address http://localhost.'
const CLIENT_HELP: Record<MailPreset, string> = {
  gmail: 'Make an OAuth client of the type Desktop app in the Google Cloud console.',
  outlook: MICROSOFT_HELP,
  microsoft365: MICROSOFT_HELP,
}

export function accountSecrets(account: string): { password: string; client: string } {
  return { password: `mail_${toName(account)}`, client: `mail_${toName(account)}_client` }
}

function typedOf({ imap, oauth, ...account }: Partial<MailAccountListing> = {}) {
  const { name = '', preset = '', host = '', port = '', tls = '', user = '', from = '' } = account
  return {
    ...{ name, preset, host, port: String(port), tls, user, from, password: '' },
    ...{ imapHost: imap?.host ?? '', imapPort: String(imap?.port ?? ''), imapTls: imap?.tls ?? '' },
    ...{ login: oauth ? 'oauth' : 'password', clientId: oauth?.client_id ?? '', clientSecret: '' },
    ...{ signInUrl: oauth?.authorization_url ?? '', tokenUrl: oauth?.token_url ?? '' },
    scopes: oauth?.scopes?.join(' ') ?? '',
  } satisfies Record<string, string>
}
type Key = keyof ReturnType<typeof typedOf>
type Typed = Record<Key, string>

function faultOf(typed: Typed): string | undefined {
  const lacks = (...keys: Key[]): boolean => keys.some((key) => typed[key] === '')
  if (lacks('preset') && lacks('host') && lacks('imapHost')) return 'Fill in the SMTP server, the IMAP server, or both.'
  if ([typed.port, typed.imapPort].some((port) => port && !isPort(port))) return 'A port needs a number, such as 587.'
  if (lacks('user') && (typed.preset || typed.imapHost || typed.login === 'oauth')) return 'Fill in the user.'
  if (typed.login !== 'oauth') return undefined
  if (lacks('clientId')) return 'Fill in the client id.'
  return lacks('preset') && lacks('signInUrl', 'tokenUrl') ? 'Fill in the sign-in and token addresses.' : undefined
}

/** Key by key, so that whatever else the file has for the account stays. */
async function writeAccount(name: string, typed: Typed, before: Typed): Promise<void> {
  const secrets = accountSecrets(name)
  const set = (path: string, value?: string | number | string[]): Promise<void> =>
    changeSetting(['email', name, ...path.split('.')], value || undefined)
  for (const key of ['preset', 'host', 'tls', 'user', 'from'] as const) await set(key, typed[key])
  await set('port', Number(typed.port))
  if (typed.imapHost) {
    await set('imap.host', typed.imapHost)
    await set('imap.port', Number(typed.imapPort))
    await set('imap.tls', typed.imapTls)
  } else if (before.imapHost) await set('imap')
  if (typed.login === 'password') {
    if (before.login === 'oauth') await set('oauth')
    if (typed.password || !typed.user) await set('password', typed.password && `{secrets:${secrets.password}}`)
    return
  }
  await set('oauth.client_id', typed.clientId)
  if (typed.clientSecret) await set('oauth.client_secret', `{secrets:${secrets.client}}`)
  await set('oauth.authorization_url', typed.signInUrl)
  await set('oauth.token_url', typed.tokenUrl)
  await set('oauth.scopes', typed.scopes.match(/\S+/g) ?? undefined)
  await set('password')
}

interface AccountDialogProps {
  account?: MailAccountListing
  taken: string[]
  onSaved?(name: string): void
  onClose(): void
}

export function AccountDialog({ account, taken, onSaved, onClose }: AccountDialogProps): ReactNode {
  const [typed, setTyped] = useState<Typed>(() => typedOf(account))
  const { action, saveSecret } = useSaveSecret('Save')
  const preset = (typed.preset || undefined) as MailPreset | undefined

  async function save(): Promise<void> {
    const name = account?.name ?? (toName(typed.name) || USUAL_NAME)
    const entries = Object.entries(typed).map(([key, text]) => [key, key === 'password' ? text : text.trim()])
    const tidy: Typed = Object.fromEntries(entries)
    const fault = taken.includes(name) ? `There is already an account called ${name}.` : faultOf(tidy)
    if (fault) throw new Error(fault)
    const secrets = accountSecrets(name)
    const [key, value] =
      tidy.login === 'oauth' ? [secrets.client, tidy.clientSecret] : [secrets.password, tidy.password]
    if (value) await saveSecret({ key, value })
    await writeAccount(name, tidy, typedOf(account))
    onSaved?.(name)
  }

  function chooseService(service: string): void {
    const { name, user, from, login } = typed
    const isOAuthOnly = service !== '' && !MAIL_PRESETS[service as MailPreset].takesPassword
    setTyped({ ...typedOf(), name, user, from, preset: service, login: isOAuthOnly ? 'oauth' : login })
  }

  const texts = (fields: Partial<Record<Key, TextField>>): ReactNode => (
    <TextFields fields={fields} typed={typed} onChange={setTyped} />
  )
  const select = (
    key: Key,
    label: string,
    choices: typeof LOGINS,
    onChange = (value: string): void => setTyped({ ...typed, [key]: value }),
  ): ReactNode => (
    <Field label={label}>
      {(labelling) => <Select {...labelling} value={typed[key]} choices={choices} onChange={onChange} />}
    </Field>
  )
  const kept = account?.user && 'As it is'

  return (
    <FormDialog
      title={account ? `The account ${account.name}` : 'Add a mail account'}
      action={action}
      onSubmit={save}
      onClose={onClose}
    >
      <div className="pairs">
        {!account && texts({ name: { label: 'Name', placeholder: USUAL_NAME } })}
        {select('preset', 'Service', SERVICES, chooseService)}
      </div>
      {!preset && (
        <div className="mail-servers">
          {texts({
            host: { label: 'SMTP server', placeholder: 'To send mail' },
            port: { label: 'Port', placeholder: '587' },
          })}
          {select('tls', 'Encryption', ENCRYPTIONS)}
          {texts({
            imapHost: { label: 'IMAP server', placeholder: 'To read mail' },
            imapPort: { label: 'IMAP port', placeholder: '993' },
          })}
          {select('imapTls', 'IMAP encryption', ENCRYPTIONS)}
        </div>
      )}
      <div className="pairs">
        {texts({
          user: { label: 'User', placeholder: 'me@example.com' },
          from: { label: 'From', placeholder: 'The user' },
        })}
        {(!preset || MAIL_PRESETS[preset].takesPassword || typed.login === 'password') &&
          select('login', 'Sign in with', LOGINS)}
        {typed.login === 'password' &&
          texts({ password: { label: preset ? 'App password' : 'Password', look: 'secret', placeholder: kept } })}
      </div>
      {typed.login === 'oauth' && (
        <>
          <div className="pairs">
            {texts({
              clientId: { label: 'Client id' },
              clientSecret: { label: 'Client secret', look: 'secret', placeholder: kept ?? 'If it has one' },
              ...(!preset && { signInUrl: { label: 'Sign-in address' }, tokenUrl: { label: 'Token address' } }),
            })}
          </div>
          {preset ? (
            <p className="field-help">{CLIENT_HELP[preset]} Then save, and sign in.</p>
          ) : (
            texts({ scopes: { label: 'Scopes' } })
          )}
        </>
      )}
    </FormDialog>
  )
}
