import { CircleAlert, Plus } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { AGENT_FOLDERS, type AgentFileKind, agentFilePath } from '#shared/agents/files.ts'
import { toName } from '#shared/flow/file/name.ts'
import type { AgentFileListing } from '#shared/studio.ts'
import { counted } from '#shared/wording.ts'
import { announce, call, useCall } from '../core/api.ts'
import { currentWorkspace, useWorkspace } from '../core/location.ts'
import { Button } from '../ui/Button.tsx'
import { openDialog } from '../ui/dialogs.tsx'
import { FormDialog } from '../ui/FormDialog.tsx'
import { Empty, Notice } from '../ui/Notice.tsx'
import { TextFields } from '../ui/TextFields.tsx'
import { FileEditor } from './FileEditor.tsx'
import { FILE_KINDS } from './kinds.ts'
import './agents.css'

type Opened = Pick<AgentFileListing, 'name' | 'path'>

interface NewFileProps {
  kind: AgentFileKind
  onMade(file: Opened): void
  onClose(): void
}

function NewFileDialog({ kind, onMade, onClose }: NewFileProps): ReactNode {
  const { noun, example, body } = FILE_KINDS[kind]
  const [typed, setTyped] = useState({ name: '', body: '' })
  const name = toName(typed.name)
  const fields = {
    name: { label: 'Name', placeholder: example, help: agentFilePath(kind, name || example) },
    body: {
      ...body,
      ...(kind === 'guardrails' && { help: 'Leave it empty for the built-in check, which finds secrets.' }),
      look: 'lines' as const,
    },
  }
  async function create(): Promise<void> {
    const path = await call('agentFiles.create', { workspace: currentWorkspace(), kind, name, body: typed.body })
    announce({ topic: 'workflows' })
    onMade({ name, path })
  }
  return (
    <FormDialog title={`New ${noun}`} size="medium" action="Create" onSubmit={create} onClose={onClose}>
      <div className="stack new-file">
        <TextFields fields={fields} typed={typed} onChange={setTyped} />
      </div>
    </FormDialog>
  )
}

function Row({ kind, file, onOpen }: { kind: AgentFileKind; file: AgentFileListing; onOpen(): void }): ReactNode {
  const { name, summary, problems, isUnsaved } = file
  const Icon = problems > 0 ? CircleAlert : FILE_KINDS[kind].icon
  return (
    <li className="row">
      <button type="button" className="pick grow" onClick={onOpen}>
        <span className="tile" data-group={problems > 0 ? undefined : 0}>
          <Icon />
        </span>
        <span className="grow">
          <strong className="one-line">{name}</strong>
          <small className="one-line">{summary}</small>
        </span>
        {isUnsaved && <span className="is-warning">Unsaved</span>}
        {problems > 0 && <span className="is-error figures">{counted(problems, 'problem')}</span>}
      </button>
    </li>
  )
}

/** The agents, skills, rules or guardrails of the workspace, or the one of them that is open. */
export function FileList({ kind }: { kind: AgentFileKind }): ReactNode {
  const workspace = useWorkspace()
  const { data: files, error } = useCall('agentFiles.list', { workspace, kind }, 'workflows')
  const [opened, open] = useState<Opened>()

  if (opened) {
    const { path, name } = files?.find((file) => file.path === opened.path) ?? opened
    return (
      <FileEditor
        key={`${path} ${opened.name}`}
        kind={kind}
        name={name}
        place={{ workspace, path }}
        onRenamed={open}
        onClose={() => open(undefined)}
      />
    )
  }
  const { label, noun, icon, about } = FILE_KINDS[kind]
  const newButton = (
    <Button
      look="primary"
      icon={Plus}
      onClick={() => openDialog((close) => <NewFileDialog kind={kind} onMade={open} onClose={close} />)}
    >
      New {noun}
    </Button>
  )
  return (
    <>
      <header className="bar">
        <h1>{label}</h1>
        <span className="muted grow one-line">{AGENT_FOLDERS[kind]}</span>
        {files?.length !== 0 && newButton}
      </header>
      {files?.length === 0 ? (
        <Empty icon={icon} title={`No ${kind} in this folder yet`} action={newButton}>
          {about}
        </Empty>
      ) : (
        <div className="page stack">
          {error && <Notice tone="error">{error}</Notice>}
          {files && (
            <ul className="sheet listing">
              {files.map((file) => (
                <Row key={file.path} kind={kind} file={file} onOpen={() => open(file)} />
              ))}
            </ul>
          )}
        </div>
      )}
    </>
  )
}
