import { Cable, Pencil, Plus, TextCursorInput, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { ConnectionListing, ConnectionTest } from '#shared/api/connections.ts'
import { CONNECTION_FOLDER, type Connection, isDatabase, originsOf } from '#shared/connections/connection.ts'
import { type Failure as FailureData, toFailure } from '#shared/errors.ts'
import { hasActions } from '#shared/steps/action.ts'
import { Uses, usersOf } from '../controls/Uses.tsx'
import { announce, call, useCall } from '../core/api.ts'
import { useWorkspace } from '../core/location.ts'
import { openWorkflow } from '../core/navigation.ts'
import { Failure } from '../runs/Failure.tsx'
import { askForSecret } from '../secrets/SecretList.tsx'
import { SignIn } from '../secrets/SignIn.tsx'
import { Button, IconButton } from '../ui/Button.tsx'
import { confirmLoss } from '../ui/confirm.tsx'
import { Empty, Notice } from '../ui/Notice.tsx'
import { StatusGlyph } from '../ui/StatusGlyph.tsx'
import { ActionCount } from './ActionCount.tsx'
import { useApps } from './apps.ts'
import { addConnection, changeConnection } from './ConnectionDialog.tsx'
import { askToRename } from './RenameConnection.tsx'
import { starterOf } from './starters.ts'

function placeOf(connection: Connection): string | undefined {
  return isDatabase(connection)
    ? `${originsOf(connection)}/${connection.name}`
    : (connection.base_url ?? connection.openapi)
}

function askToRemove(workspace: string, { name, signIn }: ConnectionListing): void {
  confirmLoss({
    title: `Remove ${name}?`,
    action: 'Remove',
    warning: (
      <>
        <p>Its file is deleted{signIn ? ', and you are signed out' : ''}.</p>
        <Uses kind="connections" name={name} change="delete" />
      </>
    ),
    run: () => call('connections.remove', { workspace, name }).then(() => announce({ topic: 'workflows' })),
  })
}

function UsedBy({ name }: { name: string }): ReactNode {
  const { data: uses } = useCall(
    'workspaces.uses',
    { workspace: useWorkspace(), kind: 'connections', name },
    'workflows',
  )
  const { workflows = [], others = [] } = Object.groupBy(uses ?? [], ({ by }) =>
    by === 'workflow' ? 'workflows' : 'others',
  )
  return (
    <p className="connection-users muted">
      {uses?.length === 0 ? 'Nothing uses it yet.' : 'Used by'}
      {workflows.map(({ name }) => (
        <button key={name} type="button" className="link-button" onClick={() => openWorkflow(name)}>
          {name}
        </button>
      ))}
      {usersOf(others).map((users) => (
        <span key={users}>{users}</span>
      ))}
    </p>
  )
}

/** `about` is the listing that was tested, so that a result goes when that changes. */
type Trial = { about: string; isBusy?: true; result?: ConnectionTest; failure?: FailureData }

function ConnectionCard({ listed }: { listed: ConnectionListing }): ReactNode {
  const { name, written, connection, fault, signIn, unsetSecrets, unapproved } = listed
  const workspace = useWorkspace()
  const [last, setTrial] = useState<Trial>()
  const about = JSON.stringify([connection, signIn, unsetSecrets, unapproved])
  const trial = last?.about === about ? last : undefined
  const { icon: Icon } = starterOf(useApps() ?? [], written)
  const changed = (): void => announce({ topic: 'workflows' })
  // A new password leaves the listing as it was.
  const change = (): void => changeConnection(listed, () => setTrial(undefined))

  async function test(): Promise<void> {
    if (trial?.isBusy) return
    setTrial({ about, isBusy: true })
    const outcome = await call('connections.test', { workspace, name }).then(
      (result) => ({ result }),
      (error) => ({ failure: toFailure(error) }),
    )
    setTrial({ about, ...outcome })
    changed()
  }

  return (
    <section className="sheet stack connection" aria-label={name}>
      <div className="row">
        <span className="tile" data-group={4}>
          <Icon />
        </span>
        <div className="grow">
          <h2 className="one-line">{name}</h2>
          <p className="muted one-line">{connection && placeOf(connection)}</p>
        </div>
        {connection && <Button onClick={test}>{trial?.isBusy ? 'Testing…' : 'Test'}</Button>}
        {written && <IconButton icon={Pencil} label={`Change ${name}`} onClick={change} />}
        <IconButton icon={TextCursorInput} label={`Rename ${name}`} onClick={() => askToRename(name)} />
        <IconButton icon={Trash2} label={`Remove ${name}`} onClick={() => askToRemove(workspace, listed)} />
      </div>
      {fault && <Notice tone="error">{fault}</Notice>}
      {unapproved.length > 0 && (
        <Notice
          tone="warning"
          action={
            <Button
              onClick={() => call('connections.approve', { workspace, name, approvals: unapproved }).finally(changed)}
            >
              Allow
            </Button>
          }
        >
          {`It would send credentials where they have not gone before: ${unapproved.map((one) => `\`${one}\``).join(', ')}.`}
        </Notice>
      )}
      {unsetSecrets.map((key) => (
        <Notice key={key} tone="warning" action={<Button onClick={() => askForSecret(key)}>Set the secret</Button>}>
          {`The secret \`${key}\` is not set on this machine.`}
        </Notice>
      ))}
      {signIn && <SignIn target={{ workspace, kind: 'connection', name }} state={signIn} />}
      {connection && !isDatabase(connection) && hasActions(connection) && (
        <ActionCount name={name} openapi={connection.openapi} />
      )}
      {trial?.failure && <Failure failure={trial.failure} />}
      {trial?.result &&
        (trial.result.isProven ? (
          <p className="row" role="status">
            <StatusGlyph status="done" />
            {trial.result.message}
          </p>
        ) : (
          <Notice>{trial.result.message}</Notice>
        ))}
      <UsedBy name={name} />
    </section>
  )
}

export function ConnectionList(): ReactNode {
  const { data: listings, error } = useCall('connections.list', { workspace: useWorkspace() }, 'workflows', 'tasks')
  const addButton = (
    <Button look="primary" icon={Plus} onClick={() => addConnection()}>
      Add a connection
    </Button>
  )
  return (
    <>
      <header className="bar">
        <h1>Connections</h1>
        <span className="muted grow">{CONNECTION_FOLDER}</span>
        {listings?.length !== 0 && addButton}
      </header>
      {listings?.length === 0 ? (
        <Empty icon={Cable} title="No connections yet" action={addButton}>
          Sign in to an app, an API or a database once, and use it in any step.
        </Empty>
      ) : (
        <div className="page stack">
          {error && <Notice tone="error">{error}</Notice>}
          {listings?.map((listed) => (
            <ConnectionCard key={listed.name} listed={listed} />
          ))}
        </div>
      )}
    </>
  )
}
