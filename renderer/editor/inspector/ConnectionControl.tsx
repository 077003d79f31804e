import { Pencil, Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import { addConnection, changeConnection } from '../../connections/ConnectionDialog.tsx'
import { useEntry } from '../../controls/binding.ts'
import type { ControlProps } from '../../controls/controls.tsx'
import { useCall } from '../../core/api.ts'
import { useEditor } from '../../core/editor-store.ts'
import { useWorkspace } from '../../core/location.ts'
import { SignIn } from '../../secrets/SignIn.tsx'
import { Button, IconButton } from '../../ui/Button.tsx'
import { NameChoice } from './pickers.tsx'
import { SaveToTable } from './SaveToTable.tsx'

export function ConnectionControl({ setting, path, binding }: ControlProps): ReactNode {
  const workspace = useWorkspace()
  const info = useEditor((editor) => editor.info)
  const step = useEntry(path)
  const listings = useCall('connections.list', { workspace }, 'workflows').data
  const chosen = listings?.find(({ name }) => name === binding.value)
  return (
    <>
      <NameChoice wording={setting} binding={binding} names={setting.options?.(step, info) ?? []} help={setting.help}>
        {chosen?.written ? (
          <IconButton icon={Pencil} label={`Change ${chosen.name}`} onClick={() => changeConnection(chosen)} />
        ) : (
          <Button
            icon={Plus}
            aria-label="New connection"
            onClick={() => addConnection(setting.connectsTo, binding.set)}
          >
            New
          </Button>
        )}
      </NameChoice>
      {chosen && setting.connectsTo === 'database' && <SaveToTable path={path} connection={chosen.name} />}
      {chosen?.signIn && chosen.signIn.status !== 'signed_in' && (
        <SignIn target={{ workspace, kind: 'connection', name: chosen.name }} state={chosen.signIn} />
      )}
    </>
  )
}
