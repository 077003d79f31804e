import { ChevronRight, Pencil, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { type AgentFileKind, readAgentFile, splitFrontMatter } from '#shared/agents/files.ts'
import { parseYaml } from '#shared/flow/file/yaml.ts'
import { Uses } from '../controls/Uses.tsx'
import { announce, call } from '../core/api.ts'
import { DiskNotice } from '../core/DiskNotice.tsx'
import { type FileRef, useFileText } from '../core/file-text.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Segments } from '../ui/choices.tsx'
import { confirmLoss } from '../ui/confirm.tsx'
import { openDialog } from '../ui/dialogs.tsx'
import { Notice } from '../ui/Notice.tsx'
import { toast, toastError } from '../ui/toasts.tsx'
import { FileForm } from './FileForm.tsx'
import { FILE_KINDS } from './kinds.ts'
import { RenameFileDialog } from './RenameFileDialog.tsx'

const PANES = [
  { value: 'form', label: 'Form' },
  { value: 'text', label: 'Markdown' },
] as const

interface FileEditorProps {
  kind: AgentFileKind
  name: string
  place: FileRef
  onRenamed(file: { name: string; path: string }): void
  onClose(): void
}

export function FileEditor({ kind, name, place, onRenamed, onClose }: FileEditorProps): ReactNode {
  const file = useFileText(place)
  const { text, base, onDisk, error, change } = file
  const [chosen, choose] = useState<'form' | 'text'>('form')
  const { problems } = readAgentFile(kind, text ?? '')
  // The form cannot change front matter that does not parse. Mending that must not take the field away.
  const { matter, body } = splitFrontMatter(text ?? '')
  const isBroken = matter === undefined ? /^---[ \t]*\r?\n/.test(body) : parseYaml(matter).faults.length > 0
  if (chosen === 'form' && isBroken) choose('text')
  const shown = text === undefined ? [] : problems.filter(({ key }) => chosen === 'text' || key === undefined)

  const [discards, setDiscards] = useState(0)
  function discard(): void {
    file.discard()
    // The fields' own undo would apply old keys to the new text.
    setDiscards(discards + 1)
    toast({ message: 'Your changes are discarded.', action: { label: 'Undo', run: () => change(text ?? base) } })
  }

  async function remove(): Promise<void> {
    await call('agentFiles.delete', place)
    onClose()
    announce({ topic: 'workflows' })
    async function restore(): Promise<void> {
      if (await call('agentFiles.save', { ...place, text: onDisk ?? base, base: '' }))
        throw new Error(`${name} cannot be brought back, since its name is in use.`)
      await call('agentFiles.keepDraft', { ...place, text: text ?? base, base })
      announce({ topic: 'workflows' })
    }
    toast({ message: `${name} is deleted.`, action: { label: 'Undo', run: () => restore().catch(toastError) } })
  }

  async function askToDelete(): Promise<void> {
    const uses = await call('workspaces.uses', { workspace: place.workspace, kind, name })
    if (uses.length === 0) return remove()
    const warning = <Uses kind={kind} name={name} change="delete" />
    confirmLoss({ title: `Delete ${name}?`, action: 'Delete', warning, run: remove })
  }

  function askToRename(): void {
    openDialog((close) => <RenameFileDialog {...{ kind, name, place, onRenamed }} onClose={close} />)
  }

  return (
    <>
      <header className="bar file-bar">
        <Button look="quiet" onClick={onClose}>
          {FILE_KINDS[kind].label}
        </Button>
        <ChevronRight className="muted" />
        <h1 className="one-line">{name}</h1>
        <span className="muted mono grow one-line">{place.path}</span>
        <Segments label="Show as" value={chosen} choices={PANES} onChange={choose} />
        <IconButton icon={Pencil} label={`Rename ${name}`} disabled={onDisk === null} onClick={askToRename} />
        <IconButton
          icon={Trash2}
          label={`Delete ${name}`}
          disabled={text === undefined}
          onClick={() => askToDelete().catch(toastError)}
        />
        {text !== undefined && text !== base && <Button onClick={discard}>Discard</Button>}
        <Button look="primary" disabled={text === undefined || text === onDisk} onClick={() => file.save()}>
          Save
        </Button>
      </header>
      <div key={discards} className="page stack agent-file">
        {error && <Notice tone="error">{error}</Notice>}
        <DiskNotice file={{ ...file, discard }} />
        {text !== undefined &&
          (chosen === 'form' ? (
            <FileForm kind={kind} text={text} problems={problems} onChange={change} />
          ) : (
            <textarea
              className="input mono file-body"
              aria-label="The file’s text"
              spellCheck={false}
              value={text}
              // A text box knows only one kind of line end.
              onChange={({ target }) => change(target.value.replaceAll('\n', base.includes('\r\n') ? '\r\n' : '\n'))}
            />
          ))}
        {shown.map(({ line, message }) => (
          <Notice key={`${line} ${message}`} tone="error">
            {chosen === 'text' ? `Line ${line}: ${message}` : message}
          </Notice>
        ))}
      </div>
    </>
  )
}
