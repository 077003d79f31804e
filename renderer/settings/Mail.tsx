import { Pencil, Plus, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { MailAccountListing } from '#shared/api.ts'
import { messageOf } from '#shared/errors.ts'
import { toName } from '#shared/flow/file/name.ts'
import { call } from '../core/api.ts'
import { useSaveSecret } from '../secrets/useSaveSecret.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { openDialog } from '../ui/dialogs.tsx'
import { FormDialog } from '../ui/FormDialog.tsx'
import { Notice } from '../ui/Notice.tsx'
import { TextFields } from '../ui/TextFields.tsx'
import { changeSetting, isPort, type ReadSettings } from './change.ts'
import { askToRemove } from './confirm-removal.tsx'

const NAME = { name: { label: 'Name', placeholder: 'work', help: 'What steps call this account.' } }
const SERVER = {
  host: { label: 'SMTP server', placeholder: 'smtp.example.com' },
  port: { label: 'Port', placeholder: '587' },
}
const SENDER = { from: { label: 'From', placeholder: 'me@example.com' } }

function passwordSecret(account: string): string {
  return `mail_${toName(account)}`
}

function AccountDialog({
  account,
  taken,
  onClose,
}: {
  account?: MailAccountListing
  taken: string[]
  onClose(): void
}): ReactNode {
  const { name = '', host = '', port = '', user = '', from = '' } = account ?? {}
  const [typed, setTyped] = useState({ name, host, port: String(port), user, from, password: '' })
  const { action, saveSecret } = useSaveSecret('Save')
  const login = {
    user: { label: 'User' },
    password: { label: 'Password', look: 'secret', placeholder: user && 'As it is' },
  } as const

  async function save(): Promise<void> {
    const key = account?.name ?? (toName(typed.name) || NAME.name.placeholder)
    if (taken.includes(key)) throw new Error(`There is already an account called ${key}.`)
    if (typed.host.trim() === '') throw new Error('Fill in the SMTP server.')
    if (typed.port.trim() && !isPort(typed.port.trim())) throw new Error('The port needs a number, such as 587.')
    if (typed.password) await saveSecret({ key: passwordSecret(key), value: typed.password })

    const set = (setting: string, value: string | number): Promise<void> =>
      changeSetting(['email', key, setting], value || undefined)
    for (const setting of ['host', 'user', 'from'] as const) await set(setting, typed[setting].trim())
    await set('port', Number(typed.port))
    if (typed.password || !typed.user.trim())
      await set('password', typed.password && `{secrets:${passwordSecret(key)}}`)
  }

  return (
    <FormDialog
      title={account ? `The account ${name}` : 'Add a mail account'}
      action={action}
      onSubmit={save}
      onClose={onClose}
    >
      {!account && <TextFields fields={NAME} typed={typed} onChange={setTyped} />}
      <div className="pairs">
        <TextFields fields={{ ...SERVER, ...login }} typed={typed} onChange={setTyped} />
      </div>
      <TextFields fields={SENDER} typed={typed} onChange={setTyped} />
    </FormDialog>
  )
}

function Account(account: MailAccountListing): ReactNode {
  const { name, host, port, from, user } = account
  const [test, setTest] = useState<{ isBusy?: boolean; fault?: string }>()
  async function tryIt(): Promise<void> {
    setTest({ isBusy: true })
    setTest(
      await call('mail.test', { account: name }).then(
        () => ({}),
        (error) => ({ fault: messageOf(error) }),
      ),
    )
  }
  async function remove(): Promise<void> {
    await changeSetting(['email', name])
    await call('secrets.remove', { key: passwordSecret(name) })
  }
  return (
    <div className="setting">
      <h3 className="one-line">{name}</h3>
      <div className="stack">
        <div className="row">
          <span className="grow one-line muted">
            {from ?? user} through {[host, port].filter(Boolean).join(':')}
          </span>
          <Button aria-label={`Test ${name}`} disabled={test?.isBusy} onClick={tryIt}>
            Test
          </Button>
          <IconButton
            icon={Pencil}
            label={`Change ${name}`}
            onClick={() => openDialog((close) => <AccountDialog account={account} taken={[]} onClose={close} />)}
          />
          <IconButton icon={Trash2} label={`Remove ${name}`} onClick={() => askToRemove(name, 'password', remove)} />
        </div>
        {test && !test.isBusy && (
          <Notice tone={test.fault ? 'error' : 'info'}>
            {test.fault ?? 'The server accepts this account. Nothing was sent.'}
          </Notice>
        )}
      </div>
    </div>
  )
}

export function Mail({ mail }: ReadSettings): ReactNode {
  return (
    <>
      {mail.map((account) => (
        <Account key={JSON.stringify(account)} {...account} />
      ))}
      <div className="row">
        <Button
          icon={Plus}
          onClick={() => openDialog((close) => <AccountDialog taken={mail.map(({ name }) => name)} onClose={close} />)}
        >
          Add a mail account
        </Button>
        <span className="field-help">A step that names none uses the first.</span>
      </div>
    </>
  )
}
