import { Copy, Pencil, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { toName } from '#shared/flow/file/name.ts'
import { Uses } from '../controls/Uses.tsx'
import { announce, call } from '../core/api.ts'
import { type OpenFile, useEditor } from '../core/editor-store.ts'
import { useWorkspace } from '../core/location.ts'
import { openWorkflow, showWorkflowList } from '../core/navigation.ts'
import { moveSetup } from '../editor/SetupList.tsx'
import { confirmLoss } from '../ui/confirm.tsx'
import { openDialog } from '../ui/dialogs.tsx'
import { FormDialog } from '../ui/FormDialog.tsx'
import { Menu, MenuItem } from '../ui/Menu.tsx'
import { toast } from '../ui/toasts.tsx'
import { NameField } from './NameField.tsx'

const isOpen = ({ name }: OpenFile): boolean => useEditor.getState().file?.name === name

function RenameDialog({ file, onClose }: { file: OpenFile; onClose(): void }): ReactNode {
  const [words, setWords] = useState(file.name)
  async function rename(): Promise<void> {
    await call('workflows.rename', { ...file, to: toName(words) })
    moveSetup(file, toName(words))
    if (isOpen(file)) await openWorkflow(toName(words))
    announce({ topic: 'workflows' })
  }
  return (
    <FormDialog title={`Rename ${file.name}`} action="Rename" onSubmit={rename} onClose={onClose}>
      <NameField words={words} onChange={setWords} />
      <Uses kind="workflows" name={file.name} change="rename" />
    </FormDialog>
  )
}

function askToDelete(file: OpenFile): void {
  async function remove(): Promise<void> {
    await call('workflows.delete', file)
    if (isOpen(file)) showWorkflowList()
    announce({ topic: 'workflows' })
    toast({
      message: `${file.name} is deleted.`,
      action: { label: 'Undo', run: () => call('workflows.restore', file) },
    })
  }
  const warning = (
    <>
      <p>Its file is removed from the workspace. The receipts of its runs are kept.</p>
      <Uses kind="workflows" name={file.name} change="delete" />
    </>
  )
  confirmLoss({ title: `Delete ${file.name}?`, action: 'Delete', warning, run: remove })
}

interface WorkflowMenuProps {
  name: string
  trigger: ReactNode
  /** Items that go first. */
  children?: ReactNode
}

export function WorkflowMenu({ name, trigger, children }: WorkflowMenuProps): ReactNode {
  const file = { workspace: useWorkspace(), name }
  async function duplicate(): Promise<void> {
    const copy = await call('workflows.duplicate', file)
    if (isOpen(file)) await openWorkflow(copy)
    announce({ topic: 'workflows' })
  }
  return (
    <Menu trigger={trigger}>
      {children}
      <MenuItem icon={Pencil} onSelect={() => openDialog((close) => <RenameDialog file={file} onClose={close} />)}>
        Rename
      </MenuItem>
      <MenuItem icon={Copy} onSelect={duplicate}>
        Duplicate
      </MenuItem>
      <MenuItem icon={Trash2} danger onSelect={() => askToDelete(file)}>
        Delete
      </MenuItem>
    </Menu>
  )
}
