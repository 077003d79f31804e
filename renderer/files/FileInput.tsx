import { FileUp, Paperclip } from 'lucide-react'
import { type ReactNode, useRef, useState } from 'react'
import { messageOf } from '#shared/errors.ts'
import { type FileRecord, filesIn } from '#shared/files/record.ts'
import { type Labelling, Problems } from '../ui/Field.tsx'
import { useFileDrops } from './drops.ts'
import { FileList } from './FileList.tsx'
import { holdStartsUntil, upload } from './uploading.ts'

interface FileInputProps {
  files: readonly FileRecord[]
  takesMany: boolean
  /** Set where it is a field. Without it, the files go with a text, and it takes little room. */
  labelling?: Labelling
  isFolded?: boolean
  onChange(files: FileRecord[]): void
}

/** Files that are dropped on it or chosen in the system's dialog. */
export function FileInput(props: FileInputProps): ReactNode {
  const { files, takesMany, labelling, isFolded, onChange } = props
  const [progress, setProgress] = useState<{ name: string; share: number }>()
  const [fault, setFault] = useState<string>()
  const zone = useRef<HTMLDivElement>(null)
  // Other fields are typed in while a file is on its way.
  const latest = useRef(props)
  latest.current = props

  async function store(given: File[]): Promise<boolean> {
    const stored: FileRecord[] = []
    try {
      if (given.length > 1 && !takesMany) throw new Error('This takes one file.')
      for (const file of given) stored.push(await upload(file, (share) => setProgress({ name: file.name, share })))
      latest.current.onChange(filesIn([takesMany ? [...latest.current.files] : [], stored]))
      return true
    } catch (error) {
      setFault(messageOf(error))
      return false
    } finally {
      setProgress(undefined)
    }
  }

  function take(given: File[]): void {
    setFault(undefined)
    if (given.length > 0) holdStartsUntil(store(given))
  }
  useFileDrops(zone, take)

  function choose(): void {
    const input = Object.assign(document.createElement('input'), { type: 'file', multiple: takesMany })
    input.onchange = () => take([...(input.files ?? [])])
    input.click()
  }

  const isFull = !takesMany && files.length > 0
  const invitation = takesMany ? 'Drop files here, or choose them' : 'Drop a file here, or choose one'
  return (
    <div ref={zone} className="file-input" data-takes-files>
      <FileList
        files={files}
        isFolded={isFolded}
        onRemove={(gone) => onChange(files.filter((file) => file !== gone))}
      />
      {progress && (
        <p className="row file-progress" role="status">
          <span className="one-line">Adding {progress.name}</span>
          <progress className="grow" value={progress.share} />
        </p>
      )}
      {fault && (
        <div role="alert">
          <Problems problems={[{ message: fault }]} />
        </div>
      )}
      {!isFull && (
        <button type="button" {...labelling} className={labelling ? 'file-drop' : 'button quiet'} onClick={choose}>
          {labelling ? <FileUp /> : <Paperclip />}
          {labelling ? invitation : 'Attach a file'}
        </button>
      )}
    </div>
  )
}
