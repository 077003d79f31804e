import { KeyRound, Plus, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { SecretListing } from '#shared/api.ts'
import { secretVariable } from '#shared/secrets.ts'
import { announce, call, useCall } from '../core/api.ts'
import { currentWorkspace, useWorkspace } from '../core/location.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Options } from '../ui/choices.tsx'
import { confirmLoss } from '../ui/confirm.tsx'
import { openDialog } from '../ui/dialogs.tsx'
import { FormDialog } from '../ui/FormDialog.tsx'
import { Empty, Notice } from '../ui/Notice.tsx'
import { TextFields } from '../ui/TextFields.tsx'
import { useSaveSecret } from './useSaveSecret.ts'

const SCOPES = [
  { value: 'workspace', label: 'Here', help: 'Only this workspace can use it.' },
  { value: 'user', label: 'Anywhere', help: 'Each workspace asks first.' },
] as const

const FIELDS = {
  key: { label: 'Name', placeholder: 'shop_token', help: 'A step names it as {secrets:shop_token}.' },
  value: { label: 'Value', look: 'secret', help: 'It goes to the system keychain, and is never shown again.' },
} as const

function SecretDialog({
  name = '',
  scope: opening = 'workspace',
  onClose,
}: {
  name?: string
  scope?: 'workspace' | 'user'
  onClose(): void
}): ReactNode {
  const [typed, setTyped] = useState({ key: name, value: '' })
  const [scope, setScope] = useState(opening)
  const { action, saveSecret } = useSaveSecret('Save')
  const save = (): Promise<void> =>
    saveSecret({
      key: typed.key.trim(),
      value: typed.value,
      ...(scope === 'workspace' && { workspace: currentWorkspace() }),
    })
  // A name that is known has no field, or a value pasted at once would go there, in plain view.
  return (
    <FormDialog
      title={name ? `Set the secret ${name}` : 'Set a secret'}
      action={action}
      onSubmit={save}
      onClose={onClose}
    >
      <TextFields fields={name ? { value: FIELDS.value } : FIELDS} typed={typed} onChange={setTyped} />
      <Options label="Where it can be used" value={scope} choices={SCOPES} onChange={setScope} />
    </FormDialog>
  )
}

export function askForSecret(name?: string, scope?: 'workspace' | 'user'): void {
  openDialog((close) => <SecretDialog name={name} scope={scope} onClose={close} />)
}

function askToRemove({ name, scope }: SecretListing): void {
  async function remove(): Promise<void> {
    await call('secrets.remove', { key: name, ...(scope === 'workspace' && { workspace: currentWorkspace() }) })
    announce({ topic: 'workflows' })
  }
  confirmLoss({
    title: `Remove ${name}?`,
    action: 'Remove',
    warning: <p>Its value cannot be brought back.</p>,
    run: remove,
  })
}

function Row(secret: SecretListing): ReactNode {
  const { name, scope, isHeld } = secret
  const where = {
    workspace: 'For this workspace',
    user: 'For all your workspaces',
    environment: `From ${secretVariable(name)}`,
  }[scope]
  return (
    <li className="row">
      <div className="pick grow">
        <span className="tile" data-group={2}>
          <KeyRound />
        </span>
        <span className="grow">
          <strong className="one-line">{name}</strong>
          <small className="one-line">{isHeld ? `${where}, held until you quit` : where}</small>
        </span>
      </div>
      {scope !== 'environment' && (
        <>
          <Button look="quiet" aria-label={`Replace ${name}`} onClick={() => askForSecret(name, scope)}>
            Replace
          </Button>
          <IconButton icon={Trash2} label={`Remove ${name}`} onClick={() => askToRemove(secret)} />
        </>
      )}
    </li>
  )
}

export function SecretList(): ReactNode {
  const { data: secrets, error } = useCall('secrets.list', { workspace: useWorkspace() }, 'workflows', 'settings')
  const addButton = (
    <Button look="primary" icon={Plus} onClick={() => askForSecret()}>
      New secret
    </Button>
  )
  return (
    <>
      <header className="bar">
        <h1 className="grow">Secrets</h1>
        {secrets?.length !== 0 && addButton}
      </header>
      {secrets?.length === 0 ? (
        <Empty icon={KeyRound} title="No secrets yet" action={addButton}>
          A token or a password that a step sends. It stays out of the workflow’s file and out of every receipt.
        </Empty>
      ) : (
        <div className="page">
          {error && <Notice tone="error">{error}</Notice>}
          {secrets && (
            <ul className="sheet listing">
              {secrets.map((secret) => (
                <Row key={`${secret.scope} ${secret.name}`} {...secret} />
              ))}
            </ul>
          )}
        </div>
      )}
    </>
  )
}
