import { FileText } from 'lucide-react'
import { type ReactNode, useMemo } from 'react'
import { type Citation, citationLabel, citationsIn } from '#shared/citations.ts'
import { useCall } from '../core/api.ts'
import { Button } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { openDialog } from '../ui/dialogs.tsx'
import { Notice } from '../ui/Notice.tsx'
import { FileList } from './FileList.tsx'
import './files.css'

const MOST_LISTED = 20

function CitedFile({ run, citation }: { run: string; citation: Citation }): ReactNode {
  const { data: file, error } = useCall('files.cited', { run, path: citation.path })
  return (
    <div className="file-cited">
      {error && <Notice tone="error">{error}</Notice>}
      {file && <FileList files={[file]} at={citation} />}
    </div>
  )
}

/** Shows a file of the run's workspace at the cited place. */
export function openCitation(run: string, citation: Citation): void {
  openDialog((close) => (
    <Dialog title={citationLabel(citation)} size="wide" onClose={close}>
      <CitedFile run={run} citation={citation} />
    </Dialog>
  ))
}

/** For a text that is shown as it is written, whose links cannot be clicked. */
export function Citations({ run, text }: { run: string; text: string }): ReactNode {
  const citations = useMemo(() => citationsIn(text).slice(0, MOST_LISTED), [text])
  if (citations.length === 0) return null
  return (
    <ul className="file-citations" aria-label="Citations">
      {citations.map((citation) => (
        <li key={JSON.stringify(citation)}>
          <Button icon={FileText} title={citation.path} onClick={() => openCitation(run, citation)}>
            <span className="one-line">
              {citationLabel({ ...citation, path: citation.path.split('/').at(-1) ?? '' })}
              {citation.line && `, line ${citation.line}`}
            </span>
          </Button>
        </li>
      ))}
    </ul>
  )
}
