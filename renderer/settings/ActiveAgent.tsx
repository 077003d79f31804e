import type { ReactNode } from 'react'
import { own } from '#shared/value.ts'
import { useCall } from '../api.ts'
import { useWorkspace } from '../shell/place.ts'
import { Select } from '../ui/choices.tsx'
import { Field } from '../ui/Field.tsx'
import { changeSetting, type ReadSettings } from './change.ts'

/** Set for this workspace alone, since others do not have its agents. */
export function ActiveAgent({ settings, here }: ReadSettings): ReactNode {
  const { data: agents = [] } = useCall('agentFiles.list', { workspace: useWorkspace(), kind: 'agents' }, 'workflows')
  const choices = [
    { value: '', label: settings.agent ? `As everywhere: ${settings.agent}` : 'The built-in agent' },
    ...Array.from(new Set(agents.map(({ name }) => name)), (value) => ({ value, label: value })),
  ]
  return (
    <Field label="Active agent" help="For this workspace’s steps that name none.">
      {(labelling) => (
        <Select
          {...labelling}
          value={own(settings.workspaces, here.key)?.agent ?? ''}
          choices={choices}
          onChange={(name) => changeSetting(['workspaces', here.key, 'agent'], name || undefined)}
        />
      )}
    </Field>
  )
}
