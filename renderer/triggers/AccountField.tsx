import { Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import { textOf } from '#shared/flow/canvas/model.ts'
import type { ControlProps } from '../controls/controls.tsx'
import { useCall } from '../core/api.ts'
import { useWorkspace } from '../core/location.ts'
import { AccountDialog } from '../settings/MailAccountDialog.tsx'
import { Button } from '../ui/Button.tsx'
import { Select } from '../ui/choices.tsx'
import { openDialog, overThisDialog } from '../ui/dialogs.tsx'
import { Field } from '../ui/Field.tsx'

/** One of the user's mail accounts. */
export function AccountField({ setting: { label }, binding }: ControlProps): ReactNode {
  const { data } = useCall('settings.read', { workspace: useWorkspace() }, 'settings')
  const accounts = data?.problem === null ? data.mail : undefined
  const choices = [
    { value: '', label: 'Choose…' },
    ...(accounts ?? []).map(({ name, user }) => ({ value: name, label: user ? `${name} (${user})` : name })),
  ]
  const taken = accounts?.map(({ name }) => name) ?? []
  const add = (): void => openDialog((close) => <AccountDialog taken={taken} onSaved={binding.set} onClose={close} />)
  return (
    <Field label={label}>
      {(labelling) => (
        <div className="row">
          <div className="field grow">
            <Select
              {...labelling}
              value={textOf(binding.value)}
              choices={choices}
              onChange={(name) => binding.set(name || undefined)}
            />
          </div>
          <Button icon={Plus} aria-label="New mail account" onClick={() => overThisDialog(add)}>
            New
          </Button>
        </div>
      )}
    </Field>
  )
}
