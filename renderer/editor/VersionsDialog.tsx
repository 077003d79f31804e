import { History } from 'lucide-react'
import { type ReactNode, useMemo, useState } from 'react'
import { KEPT_VERSIONS, type VersionListing } from '#shared/api/versions.ts'
import { call, useCall } from '../core/api.ts'
import { checkNow } from '../core/checking.ts'
import { endUndoGroup, type OpenFile, select, setText, useEditor } from '../core/editor-store.ts'
import { Button } from '../ui/Button.tsx'
import { Segments } from '../ui/choices.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Empty, Notice } from '../ui/Notice.tsx'
import { dayAndTime } from '../ui/time.ts'
import { toast, toastError } from '../ui/toasts.tsx'
import { VersionChanges } from './VersionChanges.tsx'
import './versions.css'

const ORIGINS: Record<VersionListing['origin'], string> = {
  saved: 'Saved',
  found: 'As first opened',
  outside: 'Changed outside the app',
  unsaved: 'Unsaved edits',
}
const SPANS = [
  { value: 'since', label: 'Changes since' },
  { value: 'in', label: 'Changes in it' },
] as const
const PANES = [
  { value: 'canvas', label: 'Canvas' },
  { value: 'yaml', label: 'YAML' },
] as const

/** The version becomes an edit like any other. Unsaved edits that it replaces are kept as a version first. */
async function restore(file: OpenFile, version: string): Promise<void> {
  const { text, saved } = useEditor.getState()
  if (text !== saved) await call('versions.keepUnsaved', { ...file, text })
  if (useEditor.getState().file !== file) return
  endUndoGroup()
  setText(version)
  select({})
  await checkNow()
  toast({ message: 'The version is restored. Save to keep it, or undo.' })
}

interface ChosenProps {
  file: OpenFile
  version: VersionListing
  previous: VersionListing
  view: { span: (typeof SPANS)[number]['value']; pane: (typeof PANES)[number]['value'] }
  onClose(): void
}

function Chosen({ file, version, previous, view: { span, pane }, onClose }: ChosenProps): ReactNode {
  const { data: text, error } = useCall('versions.read', { key: version.key })
  const earlier = useCall('versions.read', { key: previous.key }).data
  const now = useEditor((editor) => editor.text)
  const [before, after] = span === 'since' ? [text, now] : [earlier, text]
  return (
    <>
      {error && <Notice tone="error">{error}</Notice>}
      <div className="version-changes">
        {before !== undefined && after !== undefined && <VersionChanges before={before} after={after} pane={pane} />}
      </div>
      <div className="row">
        <p className="muted grow">
          {span === 'since'
            ? 'From this version to what the editor has now.'
            : 'From the version before it to this one.'}
        </p>
        <Button
          look="primary"
          disabled={text === undefined || text === now}
          onClick={() => text !== undefined && restore(file, text).then(onClose, toastError)}
        >
          Restore this version
        </Button>
      </div>
    </>
  )
}

export function VersionsDialog({ file, onClose }: { file: OpenFile; onClose(): void }): ReactNode {
  const { data: versions, error } = useCall('versions.list', file, 'workflows')
  const [chosen, choose] = useState<number>()
  const [view, setView] = useState<ChosenProps['view']>({ span: 'since', pane: 'canvas' })
  const isSaved = useMemo(() => useEditor.getState().text === useEditor.getState().saved, [])
  // The latest is what the editor has, unless that is unsaved.
  const version = versions?.find(({ key }) => key === chosen) ?? versions?.[Number(isSaved)] ?? versions?.[0]
  const previous = version && versions?.find(({ key, origin }) => key < version.key && origin !== 'unsaved')
  return (
    <Dialog title={`Versions of ${file.name}`} size="wide" onClose={onClose}>
      {error && <Notice tone="error">{error}</Notice>}
      {versions?.length === 0 && (
        <Empty icon={History} title="No versions yet">
          Each save is kept here.
        </Empty>
      )}
      {version && (
        <div className="versions">
          <div className="version-list">
            <ol aria-label="Versions">
              {versions?.map(({ key, at, origin }) => (
                <li key={key}>
                  <button type="button" className="pick" aria-current={key === version.key} onClick={() => choose(key)}>
                    <span className="grow">
                      <strong className="one-line figures">{dayAndTime(at)}</strong>
                      <small className="one-line">{ORIGINS[origin]}</small>
                    </span>
                  </button>
                </li>
              ))}
            </ol>
            <p className="muted">The last {KEPT_VERSIONS.count} are kept.</p>
          </div>
          <div className="version-view">
            <div className="row">
              <Segments
                label="Compare"
                value={view.span}
                choices={SPANS}
                onChange={(span) => setView({ ...view, span })}
              />
              <span className="grow" />
              <Segments
                label="Show as"
                value={view.pane}
                choices={PANES}
                onChange={(pane) => setView({ ...view, pane })}
              />
            </div>
            <Chosen {...{ file, version, view, onClose }} previous={previous ?? version} />
          </div>
        </div>
      )}
    </Dialog>
  )
}
