import { FileUp } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import { commitField } from '../core/focused-field.ts'
import { dropOn, dropZoneAt, markDropZone } from '../files/drops.ts'
import { openDialog } from '../ui/dialogs.tsx'
import { toast } from '../ui/toasts.tsx'
import { ImportDialog } from './ImportDialog.tsx'

export function openImport(file?: File): void {
  commitField()
  openDialog((close) => <ImportDialog file={file} onClose={close} />)
}

/** Another dialog may hold typed text, which opening this one would lose. */
function canTakeFile(): boolean {
  const dialog = document.querySelector('[role=dialog]')
  return !dialog || dialog.querySelector('.import-drop, .import-list') !== null
}

/** Imports a file that is dropped on the window, unless a field there takes files. */
export function DropTarget(): ReactNode {
  const [isOver, setOver] = useState(false)
  useEffect(() => {
    const listening = new AbortController()
    function onFiles(
      name: 'dragover' | 'dragleave' | 'drop',
      hear: (data: DataTransfer, event: DragEvent) => void,
    ): void {
      const listener = (event: DragEvent): void => {
        if (!event.dataTransfer?.types.includes('Files')) return
        event.preventDefault()
        // Or the YAML view would take the file as text to insert.
        event.stopPropagation()
        hear(event.dataTransfer, event)
      }
      addEventListener(name, listener, { capture: true, signal: listening.signal })
    }
    onFiles('dragover', (data, { target }) => {
      const zone = dropZoneAt(target)
      data.dropEffect = zone || canTakeFile() ? 'copy' : 'none'
      markDropZone(zone)
      setOver(!zone && canTakeFile())
    })
    function leave(): void {
      markDropZone(undefined)
      setOver(false)
    }
    onFiles('dragleave', (_, { relatedTarget }) => relatedTarget || leave())
    onFiles('drop', ({ files }, { target }) => {
      leave()
      const [zone, file, another] = [dropZoneAt(target), files[0], files[1]]
      if (zone) return dropOn(zone, files)
      if (!file || !canTakeFile()) return
      if (another) toast({ title: 'One file at a time', message: `This is ${file.name}. Drop the others after it.` })
      openImport(file)
    })
    return () => listening.abort()
  }, [])
  return (
    isOver && (
      <div className="drop-target">
        <FileUp />
        Drop it to see what it would become
      </div>
    )
  )
}
