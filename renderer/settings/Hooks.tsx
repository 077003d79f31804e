import { type ReactNode, useState } from 'react'
import { isPublicAddress, PUBLIC_ADDRESS_HELP } from '#shared/settings.ts'
import { announce, useCall } from '../core/api.ts'
import { Button } from '../ui/Button.tsx'
import { Switch } from '../ui/choices.tsx'
import { Problems } from '../ui/Field.tsx'
import { Notice } from '../ui/Notice.tsx'
import { CommitInput } from '../ui/typing.tsx'
import { changeSetting, type ReadSettings } from './change.ts'
import { Port } from './HttpApi.tsx'

function PublicAddress({ address = '', port }: { address?: string; port: number }): ReactNode {
  const [isWrong, setWrong] = useState(false)
  function commit(typed: string): Promise<void> | false {
    const text = typed.trim()
    const isSound = text === '' || isPublicAddress(text)
    setWrong(!isSound)
    return isSound && changeSetting(['hooks', 'public_url'], text || undefined)
  }
  return (
    <div className="stack">
      <CommitInput
        aria-label="Public address"
        aria-invalid={isWrong}
        placeholder="https://hooks.example.com"
        value={address}
        onCommit={commit}
        onRetype={() => setWrong(false)}
      />
      {isWrong ? (
        <Problems problems={[{ message: `It ${PUBLIC_ADDRESS_HELP}` }]} />
      ) : (
        <p className="field-help">Of a tunnel that leads to 127.0.0.1:{port}. Workers show their addresses with it.</p>
      )}
    </div>
  )
}

export function Hooks({ settings: { hooks } }: ReadSettings): ReactNode {
  const { data } = useCall('hooks.state', {}, 'settings')
  return (
    <>
      <Switch
        label="Take webhooks and forms"
        help="On a port that offers nothing else, where each worker has a secret of its own."
        checked={hooks.enabled}
        onChange={(isOn) => changeSetting(['hooks', 'enabled'], isOn)}
      />
      {data?.problem && (
        <Notice tone="error" action={<Button onClick={() => announce({ topic: 'settings' })}>Try again</Button>}>
          {data.problem}
        </Notice>
      )}
      {hooks.enabled && (
        <>
          <div className="setting">
            <h3>Hooks port</h3>
            <Port label="Hooks port" of="hooks" port={hooks.port} />
          </div>
          <div className="setting">
            <h3>Public address</h3>
            <PublicAddress address={hooks.public_url} port={hooks.port} />
          </div>
        </>
      )}
    </>
  )
}
