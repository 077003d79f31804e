import { type ReactNode, useState } from 'react'
import type { AgentFileKind } from '#shared/agents/files.ts'
import { toName } from '#shared/flow/file/name.ts'
import { Uses } from '../controls/Uses.tsx'
import { announce, call } from '../core/api.ts'
import type { FileRef } from '../core/file-text.ts'
import { FormDialog } from '../ui/FormDialog.tsx'
import { TextFields } from '../ui/TextFields.tsx'

interface RenameFileDialogProps {
  kind: AgentFileKind
  name: string
  place: FileRef
  onRenamed(file: { name: string; path: string }): void
  onClose(): void
}

export function RenameFileDialog({ kind, name, place, onRenamed, onClose }: RenameFileDialogProps): ReactNode {
  const [typed, setTyped] = useState({ name })
  const to = typed.name === name ? name : toName(typed.name)
  async function rename(): Promise<void> {
    onRenamed({ name: to, path: await call('agentFiles.rename', { ...place, kind, to }) })
    announce({ topic: 'workflows' })
  }
  const help = to && to !== typed.name ? `It will be called ${to}.` : undefined
  return (
    <FormDialog title={`Rename ${name}`} action="Rename" onSubmit={rename} onClose={onClose}>
      <TextFields fields={{ name: { label: 'Name', help } }} typed={typed} onChange={setTyped} />
      <Uses kind={kind} name={name} change="rename" />
    </FormDialog>
  )
}
