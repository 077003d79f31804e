import { Pencil, Plus, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { noRunnerText, type RunnerHealth } from '#shared/cluster.ts'
import { messageOf } from '#shared/errors.ts'
import { counted } from '#shared/wording.ts'
import { call } from '../core/api.ts'
import { useWorkspace } from '../core/location.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { confirmLoss } from '../ui/confirm.tsx'
import { openDialog } from '../ui/dialogs.tsx'
import { Notice } from '../ui/Notice.tsx'
import { ClusterDialog } from './ClusterDialog.tsx'
import { changeSetting, type ReadSettings } from './change.ts'

type Outcome = { about: string; runners?: RunnerHealth[]; fault?: string }

function Found({ runners, queue }: { runners: RunnerHealth[]; queue: string }): ReactNode {
  if (runners.length === 0)
    return <Notice tone="warning">{`The server and the store are there. ${noRunnerText(queue)}`}</Notice>
  const each = runners.map(({ name, running, slots }) => `${name} (${running} of ${slots} runs)`)
  return (
    <Notice>{`The server and the store are there, and ${counted(runners.length, 'runner')}: ${each.join(', ')}.`}</Notice>
  )
}

export function Cluster({ settings, here }: ReadSettings): ReactNode {
  const workspace = useWorkspace()
  const [last, setOutcome] = useState<Outcome>()
  const own = settings.workspaces[here.key]?.cluster
  const cluster = own ?? settings.cluster
  const path = cluster && !own ? ['cluster'] : ['workspaces', here.key, 'cluster']
  const edit = (): void => openDialog((close) => <ClusterDialog cluster={cluster} path={path} onClose={close} />)
  if (!cluster) {
    return (
      <div className="row">
        <Button icon={Plus} onClick={edit}>
          Add a cluster
        </Button>
        <span className="field-help">
          Runs this workspace’s workflows on your team’s machines, through a Temporal server.
        </span>
      </div>
    )
  }

  const about = JSON.stringify(cluster)
  const outcome = last?.about === about ? last : undefined
  const isBusy = outcome && !outcome.runners && !outcome.fault
  async function test(): Promise<void> {
    if (isBusy) return
    setOutcome({ about })
    const found = await call('cluster.test', { workspace }).then(
      (runners) => ({ runners }),
      (error) => ({ fault: messageOf(error) }),
    )
    setOutcome({ about, ...found })
  }
  const askToRemove = (): void =>
    confirmLoss({
      title: 'Remove the cluster?',
      action: 'Remove',
      warning: <p>Its runs go on, but this machine no longer follows them or shows their new tasks.</p>,
      run: () => changeSetting(path),
    })
  return (
    <>
      <div className="row">
        <span className="grow one-line">
          {cluster.queue}{' '}
          <span className="muted">
            at {cluster.address}, with the store {cluster.store}
          </span>
        </span>
        <Button aria-label="Test the cluster" onClick={test}>
          {isBusy ? 'Testing…' : 'Test'}
        </Button>
        <IconButton icon={Pencil} label="Change the cluster" onClick={edit} />
        <IconButton icon={Trash2} label="Remove the cluster" onClick={askToRemove} />
      </div>
      {outcome?.fault && <Notice tone="error">{outcome.fault}</Notice>}
      {outcome?.runners && <Found runners={outcome.runners} queue={cluster.queue} />}
    </>
  )
}
