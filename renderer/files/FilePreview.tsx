import { ChevronLeft, ChevronRight } from 'lucide-react'
import { type ReactNode, useRef, useState } from 'react'
import type { Citation } from '#shared/citations.ts'
import type { FileRecord } from '#shared/files/record.ts'
import { useCall } from '../core/api.ts'
import { IconButton } from '../ui/Button.tsx'
import { RecordTable } from '../ui/RecordTable.tsx'
import { Scrolling } from '../ui/Scrolling.tsx'

/** With no run, it is one that has just been uploaded. Its preview opens `at` a cited place. */
export type HeldFile = { file: FileRecord; run?: string | undefined; at?: Citation | undefined }

export function FilePreview({ file, run, at }: HeldFile): ReactNode {
  const [page, setPage] = useState(at?.page ?? 1)
  const [isEnlarged, setEnlarged] = useState(false)
  const { data, error } = useCall('files.preview', { file, run, page, line: at?.line ?? undefined })
  // A page stays until the next has been drawn.
  const latest = useRef(data)
  latest.current = data ?? latest.current
  const preview = latest.current
  const label = `Preview of ${file.name}`
  if (!preview || preview.kind === 'none') {
    const words = error ?? (preview ? 'There is no preview of this file.' : 'Drawing the preview…')
    return <p className="file-preview file-note">{words}</p>
  }
  if (preview.kind !== 'picture') {
    return (
      <Scrolling className={`file-preview file-${preview.kind}`} aria-label={label}>
        {preview.kind === 'table' ? <RecordTable records={preview.rows} count={preview.count} /> : preview.text}
      </Scrolling>
    )
  }
  const { address, pages } = preview
  return (
    <div className="file-preview file-picture" aria-busy={!data && !error}>
      {error ? (
        <p className="file-note">{error}</p>
      ) : (
        <button
          type="button"
          className="file-zoom"
          aria-label={`Enlarge ${file.name}`}
          aria-pressed={isEnlarged}
          onClick={() => setEnlarged(!isEnlarged)}
        >
          <img src={address} alt={label} draggable={false} />
        </button>
      )}
      {pages > 1 && (
        <div className="row">
          <IconButton
            icon={ChevronLeft}
            label="Previous page"
            disabled={page === 1}
            onClick={() => setPage(page - 1)}
          />
          <span className="muted figures" aria-live="polite">
            Page {page} of {pages}
          </span>
          <IconButton
            icon={ChevronRight}
            label="Next page"
            disabled={page === pages}
            onClick={() => setPage(page + 1)}
          />
        </div>
      )}
    </div>
  )
}
