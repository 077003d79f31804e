import { ChevronLeft, FileWarning } from 'lucide-react'
import type { ReactNode } from 'react'
import { call } from '../core/api.ts'
import { commandProps } from '../core/commands.ts'
import { useWorkspace } from '../core/location.ts'
import { openWorkflow } from '../core/navigation.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Empty } from '../ui/Notice.tsx'

/** Stands in for the editor while its file is read, and stays if it cannot be. */
export function Unopened({ name, fault }: { name: string; fault?: string }): ReactNode {
  const workspace = useWorkspace()
  const buttons = (
    <div className="row unopened-buttons">
      <Button onClick={() => call('desktop.showWorkspace', { workspace })}>Show this folder’s files</Button>
      <Button look="primary" onClick={() => openWorkflow(name)}>
        Try again
      </Button>
    </div>
  )
  return (
    <>
      <header className="bar toolbar">
        <IconButton icon={ChevronLeft} {...commandProps('view.workflows')} />
        {fault === undefined ? <span className="muted">Opening {name}…</span> : <h1 className="one-line">{name}</h1>}
      </header>
      {fault !== undefined && (
        <Empty icon={FileWarning} title="This workflow cannot be opened" action={buttons}>
          {fault}
        </Empty>
      )}
    </>
  )
}
