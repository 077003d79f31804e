import { Pencil, Plus, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { MailAccountListing } from '#shared/api.ts'
import { messageOf } from '#shared/errors.ts'
import { imapServerOf, MAIL_PRESETS, smtpServerOf } from '#shared/mail/account.ts'
import { call, useCall } from '../core/api.ts'
import { useWorkspace } from '../core/location.ts'
import { SignIn } from '../secrets/SignIn.tsx'
import { Button, IconButton } from '../ui/Button.tsx'
import { openDialog } from '../ui/dialogs.tsx'
import { Notice } from '../ui/Notice.tsx'
import { changeSetting, type ReadSettings } from './change.ts'
import { askToRemove } from './confirm-removal.tsx'
import { AccountDialog, accountSecrets } from './MailAccountDialog.tsx'

function AccountSignIn({ name }: { name: string }): ReactNode {
  const workspace = useWorkspace()
  const { data: state, error } = useCall('mail.signIn', { account: name }, 'workflows', 'tasks', 'settings')
  if (error) return <Notice tone="error">{error}</Notice>
  return state && <SignIn target={{ workspace, kind: 'mailbox', name }} state={state} />
}

function Account(account: MailAccountListing): ReactNode {
  const { name, preset, from, user, oauth } = account
  const workspace = useWorkspace()
  const hosts = new Set([imapServerOf(account), smtpServerOf(account)].flatMap((server) => server?.host ?? []))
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
    for (const key of Object.values(accountSecrets(name))) await call('secrets.remove', { key })
    if (oauth) await call('signIns.signOut', { workspace, kind: 'mailbox', name })
  }
  return (
    <div className="setting">
      <h3 className="one-line">{name}</h3>
      <div className="stack">
        <div className="row">
          <span className="grow one-line muted">
            {from ?? user} through {preset ? MAIL_PRESETS[preset].label : [...hosts].join(' and ')}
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
        {oauth && <AccountSignIn name={name} />}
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
