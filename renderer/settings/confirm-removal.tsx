import { confirmLoss } from '../ui/confirm.tsx'

export function askToRemove(name: string, secret: 'key' | 'password', run: () => Promise<void>): void {
  const warning = (
    <p>Its {secret}, if it has one, leaves the keychain too. Steps that use it fail until it is added again.</p>
  )
  confirmLoss({ title: `Remove ${name}?`, action: 'Remove', warning, run })
}
