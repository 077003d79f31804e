import { Copy, RefreshCw } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { InputOf } from '#shared/api.ts'
import { announce, call, useCall } from '../core/api.ts'
import { folderName, useWorkspace } from '../core/location.ts'
import { Button } from '../ui/Button.tsx'
import { Switch } from '../ui/choices.tsx'
import { confirmLoss } from '../ui/confirm.tsx'
import { Problems } from '../ui/Field.tsx'
import { Notice } from '../ui/Notice.tsx'
import { StatusGlyph } from '../ui/StatusGlyph.tsx'
import { toast } from '../ui/toasts.tsx'
import { CommitInput } from '../ui/typing.tsx'
import { changeSetting, isPort, type ReadSettings } from './change.ts'

const refresh = (): void => announce({ topic: 'settings' })

function CopyButton({ what }: InputOf<'server.copy'>): ReactNode {
  const copy = (): Promise<void> => call('server.copy', { what }).then(() => toast({ message: `Copied the ${what}` }))
  return (
    <Button icon={Copy} aria-label={`Copy the ${what}`} onClick={copy}>
      Copy
    </Button>
  )
}

export function Port({ label, of, port }: { label: string; of: 'api' | 'hooks'; port: number }): ReactNode {
  const [isWrong, setWrong] = useState(false)
  function commit(text: string): Promise<void> | false {
    setWrong(!isPort(text))
    return isPort(text) && changeSetting([of, 'port'], Number(text))
  }
  return (
    <div className="row">
      <CommitInput
        className="port"
        aria-label={label}
        aria-invalid={isWrong}
        inputMode="numeric"
        value={String(port)}
        onCommit={commit}
        onRetype={() => setWrong(false)}
      />
      {isWrong && <Problems problems={[{ message: 'Needs a whole number from 1 to 65,535.' }]} />}
    </div>
  )
}

function Address(): ReactNode {
  const { data } = useCall('server.state', {}, 'settings')
  if (data?.problem) {
    return (
      <Notice tone="error" action={<Button onClick={refresh}>Try again</Button>}>
        {data.problem}
      </Notice>
    )
  }
  return (
    data?.address && (
      <div className="row">
        <StatusGlyph status="done" />
        <span className="mono grow">{data.address}</span>
        <CopyButton what="address" />
      </div>
    )
  )
}

function askToRenew(): void {
  confirmLoss({
    title: 'Renew the token?',
    action: 'Renew',
    warning: <p>Every program that has the present token is refused until you give it the new one.</p>,
    run: () => call('server.renewToken', {}).then(refresh),
  })
}

function Token(): ReactNode {
  const { data: end, error } = useCall('server.tokenEnd', {}, 'settings')
  return (
    <div className="stack">
      <div className="row">
        <span className="mono grow">{end && `${'•'.repeat(16)}${end}`}</span>
        <Button icon={RefreshCw} aria-label="Renew the token" onClick={askToRenew}>
          Renew
        </Button>
        {end && <CopyButton what="token" />}
      </div>
      {error ? (
        <Problems problems={[{ message: error }]} />
      ) : (
        <p className="field-help">A bearer token. Whoever has it can run workflows and answer approvals.</p>
      )}
    </div>
  )
}

export function HttpApi({ settings: { api } }: ReadSettings): ReactNode {
  const workspace = useWorkspace()
  const rows = { Port: <Port label="Port" of="api" port={api.port} />, Address: <Address />, Token: <Token /> }
  return (
    <>
      <Switch
        label="Other programs may use Stepwell"
        help={`Programs on this machine can run the workflows of ${folderName(workspace)}, send webhooks and answer tasks.`}
        checked={api.enabled}
        onChange={(isOn) => changeSetting(['api', 'enabled'], isOn)}
      />
      {api.enabled &&
        Object.entries(rows).map(([title, row]) => (
          <div key={title} className="setting">
            <h3>{title}</h3>
            {row}
          </div>
        ))}
    </>
  )
}
