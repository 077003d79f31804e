import { Copy } from 'lucide-react'
import type { ReactNode } from 'react'
import type { InputOf } from '#shared/api.ts'
import { type HookAccess, hookAddress } from '#shared/triggers/hook.ts'
import { announce, call, useCall } from '../core/api.ts'
import { currentWorkspace } from '../core/location.ts'
import { changeSetting } from '../settings/change.ts'
import { Button } from '../ui/Button.tsx'
import { Notice } from '../ui/Notice.tsx'
import { toast } from '../ui/toasts.tsx'
import { useIsSecretSet } from './SecretField.tsx'

export async function copyOfHook(what: string, parts: Omit<InputOf<'hooks.copy'>, 'workspace'>): Promise<void> {
  await call('hooks.copy', { workspace: currentWorkspace(), ...parts })
  toast({ message: `Copied the ${what}` })
}

/** With no `secret` it has none yet. */
type HookAddressProps = Omit<HookAccess, 'secret'> & { name: string; secret?: string | undefined; isOnCluster: boolean }

/** Where a webhook or a form is reached, and what keeps it from being reached. */
export function HookAddress({ name, route, verify, secret, isOnCluster }: HookAddressProps): ReactNode {
  const { data } = useCall('hooks.state', {}, 'settings')
  const isSet = useIsSecretSet(secret)
  if (!data) return null
  const { enabled, port, public_url } = data.settings
  const address = hookAddress(isOnCluster ? '' : (public_url ?? `http://127.0.0.1:${port}`), route, name)
  const [label, hasToken] = [route === 'forms' ? 'Link' : 'Address', verify === 'token']
  const what = label.toLowerCase()
  const ownHelp = public_url
    ? hasToken && 'The copy has the secret in it. Whoever has that can start runs.'
    : 'Only this computer can reach it. For anyone else, put a tunnel’s address in Settings › Webhooks and forms.'
  const help = isOnCluster
    ? 'Put the address of a runner’s --hooks-port before it. The secret has to be the runner’s.'
    : ownHelp
  return (
    <div className="field">
      <span className="field-label">{label}</span>
      <div className="row">
        <div className="verbatim grow hook-address">{hasToken ? `${address}?token=••••••` : address}</div>
        <Button
          icon={Copy}
          aria-label={`Copy the ${what}`}
          disabled={hasToken && !isSet}
          onClick={() => copyOfHook(what, { address, ...(hasToken && { secret }) })}
        >
          Copy
        </Button>
      </div>
      {help && <p className="field-help">{help}</p>}
      {!isOnCluster && !enabled && (
        <Notice
          tone="warning"
          action={<Button onClick={() => changeSetting(['hooks', 'enabled'], true)}>Open it</Button>}
        >
          The app’s port for webhooks and forms is closed.
        </Notice>
      )}
      {!isOnCluster && data.problem && (
        <Notice tone="error" action={<Button onClick={() => announce({ topic: 'settings' })}>Try again</Button>}>
          {data.problem}
        </Notice>
      )}
    </div>
  )
}
