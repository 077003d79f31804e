import type { ReactNode } from 'react'
import type { UnsavedFile } from '#shared/api/editing.ts'
import { announce, call } from '../core/api.ts'
import { readDisk } from '../core/editor-file.ts'
import type { OpenFile } from '../core/editor-store.ts'
import { Button } from '../ui/Button.tsx'
import { openDialog } from '../ui/dialogs.tsx'
import { FormDialog } from '../ui/FormDialog.tsx'

// A run uses the saved files, which is easy to forget of those that are not open.

const nameOf = (file: UnsavedFile): string => ('name' in file ? `/${file.name}` : file.path)

async function saveAll(workspace: string, files: UnsavedFile[]): Promise<void> {
  for (const file of files) {
    const refusal = await ('name' in file
      ? call('workflows.save', { workspace, name: file.name, ...file.draft })
      : call('agentFiles.save', { workspace, path: file.path, ...file.draft }))
    if (refusal) throw new Error(`${nameOf(file)} has changed on disk too. Open it, and compare the two versions.`)
  }
  announce({ topic: 'workflows' })
  await readDisk()
}

interface OfferProps {
  workflow: OpenFile
  files: UnsavedFile[]
  onEnd(goesOn: boolean): void
}

function SaveOffer({ workflow, files, onEnd }: OfferProps): ReactNode {
  return (
    <FormDialog
      title="Save the other edits too?"
      action="Save and go on"
      otherAction={<Button onClick={() => onEnd(true)}>Go on without them</Button>}
      onSubmit={() => saveAll(workflow.workspace, files).then(() => onEnd(true))}
      onClose={() => onEnd(false)}
    >
      <p>
        /{workflow.name} uses {files.length > 1 ? 'these, which have' : 'this, which has'} unsaved edits. A run goes by
        what is saved.
      </p>
      <ul className="short-list">
        {files.map(nameOf).map((name) => (
          <li key={name}>
            <code>{name}</code>
          </li>
        ))}
      </ul>
    </FormDialog>
  )
}

/** An offer takes the place of any dialog that is open. */
export async function offerToSave(workflow: OpenFile): Promise<'needless' | 'answered' | 'cancelled'> {
  const files = await call('workflows.unsavedBehind', workflow)
  if (files.length === 0) return 'needless'
  return new Promise((resolve) =>
    openDialog((close) => (
      <SaveOffer
        workflow={workflow}
        files={files}
        onEnd={(goesOn) => {
          close()
          resolve(goesOn ? 'answered' : 'cancelled')
        }}
      />
    )),
  )
}
