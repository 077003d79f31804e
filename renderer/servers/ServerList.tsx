import { Pencil, Plug, Plus, Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { counted } from '#shared/wording.ts'
import { announce, call, useCall } from '../core/api.ts'
import { currentWorkspace, useWorkspace } from '../core/location.ts'
import { Failure } from '../runs/Failure.tsx'
import { SignIn } from '../secrets/SignIn.tsx'
import { Button, IconButton } from '../ui/Button.tsx'
import { openDialog } from '../ui/dialogs.tsx'
import { Empty, Notice } from '../ui/Notice.tsx'
import { StatusGlyph } from '../ui/StatusGlyph.tsx'
import { toast } from '../ui/toasts.tsx'
import { Chips } from '../ui/WordList.tsx'
import { ServerDialog } from './ServerDialog.tsx'
import { type ListedServer, useServerTools } from './server-tools.ts'
import './servers.css'

async function remove({ name, server }: ListedServer): Promise<void> {
  const workspace = currentWorkspace()
  const set = (next?: typeof server): Promise<void> =>
    call('servers.set', { workspace, name, server: next }).then(() => announce({ topic: 'workflows' }))
  await set()
  toast({ message: `${name} is removed.`, action: { label: 'Undo', run: () => set(server) } })
}

function ServerCard({ listed }: { listed: ListedServer }): ReactNode {
  const { name, command, signIn } = listed
  const workspace = useWorkspace()
  const { tools, failure, isBusy, list } = useServerTools(listed)
  const needsSignIn = failure?.code === 'signed_out'
  return (
    <section className="sheet stack server" aria-label={name}>
      <div className="row">
        <span className="tile" data-group={4}>
          <Plug />
        </span>
        <h2 className="grow one-line">{name}</h2>
        <Button disabled={isBusy} onClick={list}>
          {isBusy ? 'Starting…' : 'Start and test'}
        </Button>
        <IconButton
          icon={Pencil}
          label={`Change ${name}`}
          onClick={() => openDialog((close) => <ServerDialog listed={listed} taken={[]} onClose={close} />)}
        />
        <IconButton icon={Trash2} label={`Remove ${name}`} onClick={() => remove(listed)} />
      </div>
      <div className="verbatim">{command}</div>
      {signIn && <SignIn target={{ workspace, kind: 'server', name }} state={signIn} isOptional={!needsSignIn} />}
      {failure && (!needsSignIn || signIn?.status !== 'signed_in') && <Failure failure={failure} />}
      {tools && (
        <div className="field">
          <p className="row" role="status">
            <StatusGlyph status="done" />
            It answers, with {counted(tools.length, 'tool')}.
          </p>
          <Chips words={tools.map((tool) => tool.name)} />
        </div>
      )}
    </section>
  )
}

export function ServerList(): ReactNode {
  const { data, error } = useCall('servers.list', { workspace: useWorkspace() }, 'workflows')
  const { servers = [], problems = error ? [error] : [] } = data ?? {}
  const isEmpty = data !== undefined && servers.length + problems.length === 0
  const addButton = (
    <Button
      look="primary"
      icon={Plus}
      onClick={() => openDialog((close) => <ServerDialog taken={servers.map(({ name }) => name)} onClose={close} />)}
    >
      Add a server
    </Button>
  )
  return (
    <>
      <header className="bar">
        <h1>MCP servers</h1>
        <span className="muted grow">.mcp.json</span>
        {!isEmpty && addButton}
      </header>
      {isEmpty ? (
        <Empty icon={Plug} title="No MCP servers yet" action={addButton}>
          A server gives workflows more tools. None is started until you or your rules say so.
        </Empty>
      ) : (
        <div className="page stack">
          {problems.map((problem) => (
            <Notice key={problem} tone="error">
              {problem}
            </Notice>
          ))}
          {servers.map((listed) => (
            <ServerCard key={listed.name} listed={listed} />
          ))}
        </div>
      )}
    </>
  )
}
