import { FileUp } from 'lucide-react'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import type { ImportPreview } from '#shared/api/imports.ts'
import { messageOf } from '#shared/errors.ts'
import { FORMAT_LABELS, importFormats } from '#shared/imports/formats.ts'
import { counted, oneOf } from '#shared/wording.ts'
import { announce, call } from '../core/api.ts'
import { currentWorkspace } from '../core/location.ts'
import { openWorkflow, showWorkflowList } from '../core/navigation.ts'
import { Button } from '../ui/Button.tsx'
import { Field } from '../ui/Field.tsx'
import { FormDialog } from '../ui/FormDialog.tsx'
import { Notice } from '../ui/Notice.tsx'
import { toast } from '../ui/toasts.tsx'
import { PreviewList } from './PreviewList.tsx'
import { type Source, sourceOfAgent, sourceOfFile } from './source.ts'
import './imports.css'

/** `agent` is the address that the preview was made with. */
interface Shown extends ImportPreview {
  source: Source
  agent: string
}

function FilePicker({ onPick }: { onPick(file: File): void }): ReactNode {
  function choose(): void {
    const input = Object.assign(document.createElement('input'), { type: 'file', accept: '.yaml,.yml,.json,.txt' })
    input.onchange = () => input.files?.[0] && onPick(input.files[0])
    input.click()
  }
  return (
    <div className="import-drop">
      <FileUp />
      <p>Drop a file anywhere on the window</p>
      <p className="field-help">{oneOf(FORMAT_LABELS).replace(/^./, (first) => first.toUpperCase())}</p>
      <Button onClick={choose}>Choose a file…</Button>
    </div>
  )
}

/** With `file`, it starts from a file that was dropped. */
export function ImportDialog({ file, onClose }: { file?: File; onClose(): void }): ReactNode {
  const [shown, setShown] = useState<Shown>()
  const [address, setAddress] = useState('')
  const [leftOut, setLeftOut] = useState<readonly number[]>([])
  const [notice, setNotice] = useState<{ tone: 'info' | 'error'; text: string }>()
  const latest = useRef(0)
  const workspace = currentWorkspace()
  const chosen = [...(shown?.workflows.entries() ?? [])].flatMap(([place, one]) =>
    'fault' in one || leftOut.includes(place) ? [] : place,
  )

  async function preview(reading: Source | Promise<Source>, typedAgent?: string): Promise<void> {
    const turn = ++latest.current
    setNotice({ tone: 'info', text: 'Reading…' })
    try {
      const source = await reading
      const agent = typedAgent ?? source.agent ?? ''
      const refuse = (why: string): never => {
        throw new Error(`${source.name} cannot be imported. ${why}`)
      }
      const found = await call('imports.preview', { workspace, text: source.text, agent: agent || undefined }).catch(
        (error) => refuse(messageOf(error)),
      )
      const [first, second] = found.workflows
      if (first && !second && 'fault' in first) refuse(first.fault)
      if (turn !== latest.current) return
      setShown({ ...found, source, agent })
      if (typedAgent === undefined) setAddress(agent)
      setNotice(undefined)
    } catch (error) {
      if (turn === latest.current) setNotice({ tone: 'error', text: messageOf(error) })
    }
  }

  useEffect(() => {
    if (file) void preview(sourceOfFile(file))
  }, [file])

  function startAgain(): void {
    latest.current += 1
    setShown(undefined)
    setNotice(undefined)
    setLeftOut([])
  }

  // A new address changes the warnings, which are shown before anything is written.
  const isStale = shown !== undefined && address.trim() !== shown.agent

  async function submit(): Promise<boolean> {
    if (!shown || isStale) {
      await (shown ? preview(shown.source, address.trim()) : preview(sourceOfAgent(address)))
      return false
    }
    const { source, agent } = shown
    const [first, ...others] = await call('imports.write', {
      workspace,
      text: source.text,
      agent: agent || undefined,
      chosen,
    })
    announce({ topic: 'workflows' })
    toast({
      message: `Imported ${others.length > 0 ? counted(others.length + 1, 'workflow') : `/${first?.workflow}`}.`,
    })
    if (first && others.length === 0) await openWorkflow(first.workflow)
    else showWorkflowList()
    return true
  }

  const addressField = (label: string, help: string): ReactNode => (
    <Field label={label} help={help}>
      {(labelling) => (
        <input
          {...labelling}
          className="input"
          value={address}
          placeholder="https://agent.example.com"
          onChange={(event) => setAddress(event.target.value)}
        />
      )}
    </Field>
  )
  const importing = chosen.length > 1 ? `Import ${counted(chosen.length, 'workflow')}` : 'Import'
  const action = !shown ? 'List its workflows' : isStale ? 'Use this address' : importing

  return (
    <FormDialog title="Import workflows" size="medium" action={action} onSubmit={submit} onClose={onClose}>
      {shown ? (
        <>
          <div className="row">
            <p className="grow import-source">
              <strong>{shown.source.name}</strong>{' '}
              <span className="muted">
                {shown.workflows.length > 1
                  ? `has ${counted(shown.workflows.length, 'workflow')}`
                  : `has ${importFormats[shown.format].title}`}
                . Nothing is written until you import.
              </span>
            </p>
            <Button onClick={startAgain}>Change</Button>
          </div>
          <PreviewList
            workflows={shown.workflows}
            chosen={chosen}
            onFlip={(place) =>
              setLeftOut(leftOut.includes(place) ? leftOut.filter((other) => other !== place) : [...leftOut, place])
            }
          />
        </>
      ) : (
        <FilePicker onPick={(picked) => preview(sourceOfFile(picked))} />
      )}
      {(!shown || importFormats[shown.format].takesAgent) &&
        (shown
          ? addressField(
              'Agent’s address',
              'Where the skills are sent. If it is empty, each template’s own address is used.',
            )
          : addressField('Or an agent’s address', 'Lists the workflows that the agent publishes on its card.'))}
      {notice && <Notice tone={notice.tone}>{notice.text}</Notice>}
    </FormDialog>
  )
}
