import { type ReactNode, useState } from 'react'
import { toName } from '#shared/flow/file/name.ts'
import { Uses } from '../controls/Uses.tsx'
import { announce, call } from '../core/api.ts'
import { currentWorkspace } from '../core/location.ts'
import { openDialog } from '../ui/dialogs.tsx'
import { FormDialog } from '../ui/FormDialog.tsx'
import { TextFields } from '../ui/TextFields.tsx'

function RenameConnection({ name, onClose }: { name: string; onClose(): void }): ReactNode {
  const [typed, setTyped] = useState({ name })
  const to = toName(typed.name)
  const help = to && to !== typed.name ? `It will be called ${to}.` : 'It keeps its credentials and its sign-in.'
  const rename = (): Promise<void> =>
    call('connections.rename', { workspace: currentWorkspace(), name, to }).then(() => announce({ topic: 'workflows' }))
  return (
    <FormDialog title={`Rename ${name}`} action="Rename" onSubmit={rename} onClose={onClose}>
      <TextFields fields={{ name: { label: 'Name', help } }} typed={typed} onChange={setTyped} />
      <Uses kind="connections" name={name} change="rename" />
    </FormDialog>
  )
}

export function askToRename(name: string): void {
  openDialog((close) => <RenameConnection name={name} onClose={close} />)
}
