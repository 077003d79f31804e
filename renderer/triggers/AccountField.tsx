import type { ReactNode } from 'react'
import { textOf } from '#shared/flow/canvas/model.ts'
import type { ControlProps } from '../controls/controls.tsx'
import { useCall } from '../core/api.ts'
import { useWorkspace } from '../core/location.ts'
import { Select } from '../ui/choices.tsx'
import { Field } from '../ui/Field.tsx'

/** One of the user's mail accounts. */
export function AccountField({ setting: { label }, binding }: ControlProps): ReactNode {
  const { data } = useCall('settings.read', { workspace: useWorkspace() }, 'settings')
  const accounts = data?.problem === null ? data.mail : undefined
  const choices = [
    { value: '', label: 'Choose…' },
    ...(accounts ?? []).map(({ name, user }) => ({ value: name, label: user ? `${name} (${user})` : name })),
  ]
  return (
    <Field label={label} help={accounts?.length === 0 ? 'There is none yet. Add one in Settings › Mail.' : undefined}>
      {(labelling) => (
        <Select
          {...labelling}
          value={textOf(binding.value)}
          choices={choices}
          onChange={(name) => binding.set(name || undefined)}
        />
      )}
    </Field>
  )
}
