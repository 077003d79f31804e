import { type NodeProps, NodeResizeControl } from '@xyflow/react'
import { type KeyboardEvent, memo, type ReactNode, useState } from 'react'
import { create } from 'zustand'
import { type Box, type CanvasNote, LEAST_NOTE } from '#shared/flow/canvas/model.ts'
import { modelIn } from '../../core/editor-model.ts'
import { edit, useEditor } from '../../core/editor-store.ts'
import { Markdown } from '../../ui/Markdown.tsx'
import type { NoteNode } from './elements.ts'
import { useCanEdit } from './still.ts'
import { focusCanvas } from './viewport.ts'
import './note.css'

/** The key of the note that is being written in. */
const useWriting = create<{ key?: string }>(() => ({}))

export function writeInNote(key: string | undefined): void {
  useWriting.setState({ key })
}

// A field that is taken away is told of no blur, and the next note to get its key would take the keyboard.
useEditor.subscribe((editor) => {
  const { key } = useWriting.getState()
  if (key && !(editor.pane === 'canvas' && modelIn(editor).notes.some((note) => note.key === key))) {
    writeInNote(undefined)
    focusCanvas()
  }
})

function focusAtEnd(field: HTMLTextAreaElement | null): void {
  field?.focus({ preventScroll: true })
  field?.setSelectionRange(field.value.length, field.value.length)
}

function NoteField({ note: { index, text } }: { note: CanvasNote }): ReactNode {
  // React Flow hands a node its new data a moment late, which would send the caret to the end.
  const latest = useEditor((editor) => modelIn(editor).notes.find((note) => note.index === index)?.text) ?? text
  function onKeyDown(event: KeyboardEvent): void {
    event.stopPropagation()
    if (event.key === 'Escape') focusCanvas()
  }
  return (
    <textarea
      ref={focusAtEnd}
      className="nodrag nopan nowheel"
      aria-label="Text of the note"
      value={latest}
      onChange={({ target: { value } }) =>
        edit([{ type: 'set', path: ['notes', index, 'text'], value }], `note ${index}`)
      }
      onKeyDown={onKeyDown}
      // The window loses the focus too, when the person looks something up elsewhere.
      onBlur={() => document.hasFocus() && writeInNote(undefined)}
    />
  )
}

const Face = memo(function Face({ note, isSelected }: { note: CanvasNote; isSelected: boolean }): ReactNode {
  const isWriting = useWriting(({ key }) => key === note.key)
  const canEdit = useCanEdit()
  const [stretched, setStretched] = useState<Pick<Box, 'width' | 'height'>>()
  function resize({ width, height }: Box): void {
    edit([{ type: 'set', path: ['notes', note.index, 'size'], value: { width, height } }])
    setStretched(undefined)
  }
  return (
    <div className="note" style={stretched}>
      {isWriting && canEdit ? (
        <NoteField note={note} />
      ) : (
        <div className="note-text">
          {note.text ? <Markdown text={note.text} /> : <span className="muted">Double-click to write.</span>}
        </div>
      )}
      {isSelected && canEdit && (
        <NodeResizeControl
          minWidth={LEAST_NOTE.width}
          minHeight={LEAST_NOTE.height}
          onResize={(_, { width, height }) => setStretched({ width, height })}
          onResizeEnd={(_, box) => resize(box)}
        />
      )}
    </div>
  )
})

export function NoteCard({ data, selected }: NodeProps<NoteNode>): ReactNode {
  return <Face note={data.note} isSelected={selected} />
}
