import { Download, ExternalLink, File, FileImage, FileSpreadsheet, FileText, type LucideIcon, X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { extensionOf } from '#shared/file-formats.ts'
import { isSafeToOpen } from '#shared/files/opening.ts'
import { type FileRecord, safeName } from '#shared/files/record.ts'
import { counted, formatBytes } from '#shared/wording.ts'
import { call } from '../core/api.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { toast } from '../ui/toasts.tsx'
import { FilePreview, type HeldFile } from './FilePreview.tsx'
import './files.css'

const SHOWN_AT_FIRST = 8

function iconOf({ type }: FileRecord): LucideIcon {
  if (type.startsWith('image/')) return FileImage
  if (/spreadsheet|excel|csv/.test(type)) return FileSpreadsheet
  return /^text\/|pdf|word|json/.test(type) ? FileText : File
}

interface FileCardProps extends HeldFile {
  opensAtOnce: boolean
  onRemove: (() => void) | undefined
}

function FileCard({ file, run, at, opensAtOnce, onRemove }: FileCardProps): ReactNode {
  const [isOpen, setOpen] = useState(opensAtOnce)
  const [Icon, name] = [iconOf(file), safeName(file.name)]
  const size = file.size < 1024 ? counted(file.size, 'byte') : formatBytes(file.size)
  async function saveAs(): Promise<void> {
    const place = await call('desktop.saveFileAs', { file, run })
    if (place) toast({ title: 'Saved', message: place })
  }
  return (
    <li className="file-card" aria-label={name}>
      <div className="row">
        <button type="button" className="row grow file-name" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <Icon />
          <span className="grow">
            <strong className="one-line" title={name}>
              {name}
            </strong>
            <small className="muted one-line">
              {[extensionOf(name).toUpperCase(), size].filter(Boolean).join(' · ')}
            </small>
          </span>
        </button>
        {onRemove ? (
          <IconButton icon={X} label={`Remove ${name}`} onClick={onRemove} />
        ) : (
          <>
            {isSafeToOpen(name) && (
              <IconButton icon={ExternalLink} label="Open" onClick={() => call('desktop.openFile', { file, run })} />
            )}
            <IconButton icon={Download} label="Save as…" onClick={saveAs} />
          </>
        )}
      </div>
      {isOpen && <FilePreview file={file} run={run} at={at} />}
    </li>
  )
}

interface FileListProps {
  files: readonly FileRecord[]
  /** With none, they have just been uploaded. */
  run?: string
  at?: HeldFile['at']
  /** Otherwise a file that is alone shows its preview at once. */
  isFolded?: boolean | undefined
  onRemove?(file: FileRecord): void
}

export function FileList({ files, run, at, isFolded = false, onRemove }: FileListProps): ReactNode {
  const [most, setMost] = useState(SHOWN_AT_FIRST)
  if (files.length === 0) return null
  return (
    <ul className="file-list" aria-label="Files">
      {files.slice(0, most).map((file) => (
        <FileCard
          key={`${file.$file} ${file.name}`}
          file={file}
          run={run}
          at={at}
          opensAtOnce={!isFolded && files.length === 1}
          onRemove={onRemove && (() => onRemove(file))}
        />
      ))}
      {files.length > most && (
        <li>
          <Button look="quiet" onClick={() => setMost(most * 4)}>
            Show more of {counted(files.length, 'file')}
          </Button>
        </li>
      )}
    </ul>
  )
}
