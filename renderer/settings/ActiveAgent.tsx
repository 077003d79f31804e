import type { ReactNode } from 'react'
import { own } from '#shared/value.ts'
import { useCall } from '../core/api.ts'
import { useWorkspace } from '../core/location.ts'
import { Select } from '../ui/choices.tsx'
import { Field, type Labelling } from '../ui/Field.tsx'
import { changeSetting, type ReadSettings } from './change.ts'

/** Set for this workspace alone, since others do not have its agents. */
export function AgentSelect({
  settings,
  here,
  labelling,
}: ReadSettings & { labelling: Partial<Labelling> }): ReactNode {
  const { data: agents = [] } = useCall('agentFiles.list', { workspace: useWorkspace(), kind: 'agents' }, 'workflows')
  const choices = [
    { value: '', label: settings.agent ? `As everywhere: ${settings.agent}` : 'The built-in agent' },
    ...Array.from(new Set(agents.map(({ name }) => name)), (value) => ({ value, label: value })),
  ]
  return (
    <Select
      {...labelling}
      value={own(settings.workspaces, here.key)?.agent ?? ''}
      choices={choices}
      onChange={(name) => changeSetting(['workspaces', here.key, 'agent'], name || undefined)}
    />
  )
}

export function ActiveAgent(read: ReadSettings): ReactNode {
  return (
    <Field label="Active agent" help="For this workspace’s chat, and its steps that name none.">
      {(labelling) => <AgentSelect {...read} labelling={labelling} />}
    </Field>
  )
}
