import { openDialog } from '../ui/dialogs.tsx'
import { FormDialog } from '../ui/FormDialog.tsx'

/** Asks first, since what leaves the keychain cannot be brought back. */
export function askToRemove(name: string, secret: 'key' | 'password', remove: () => Promise<void>): void {
  openDialog((close) => (
    <FormDialog title={`Remove ${name}?`} action="Remove" look="danger" onSubmit={remove} onClose={close}>
      <p>Its {secret}, if it has one, leaves the keychain too. Steps that use it fail until it is added again.</p>
    </FormDialog>
  ))
}
