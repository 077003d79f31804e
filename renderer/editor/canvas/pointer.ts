import type { FinalConnectionState } from '@xyflow/react'
import type { MouseEvent as ReactMouseEvent } from 'react'
import { isEditable, useEditor } from '../../core/editor-store.ts'
import { quickAdd } from './finders.tsx'
import { focusSettings } from './focus-inspector.ts'
import { linkSteps } from './linking.tsx'
import { writeInNote } from './NoteCard.tsx'
import { canvasPointAt } from './viewport.ts'

/** A link may be dropped anywhere on a card, and on empty canvas it asks for the step to end at. */
export function onLinkDropped(
  event: MouseEvent | TouchEvent,
  { fromNode, fromHandle, toNode, isValid }: FinalConnectionState,
): void {
  if (!fromNode) return
  const { clientX: x = 0, clientY: y = 0 } = ('changedTouches' in event ? event.changedTouches[0] : event) ?? {}
  const under = document.elementFromPoint(x, y)?.closest<HTMLElement>('.react-flow__node-step')?.dataset.id
  const other = isValid ? toNode?.id : under
  const leadsOn = fromHandle?.type === 'source'
  const at = canvasPointAt({ x, y })
  if (other === undefined) {
    if (at) quickAdd({ at, [leadsOn ? 'from' : 'to']: fromNode.id }, { x, y })
  } else if (isValid || other !== fromNode.id) linkSteps(leadsOn ? fromNode.id : other, leadsOn ? other : fromNode.id)
}

export function onDoubleClick({ target, clientX: x, clientY: y }: ReactMouseEvent): void {
  const element = target as Element
  if (element.closest('.card, .link, .pill')) focusSettings()
  if (!isEditable(useEditor.getState())) return
  const note = element.closest<HTMLElement>('.react-flow__node-note')?.dataset.id
  if (note) writeInNote(note)
  else if (element.matches('.react-flow__pane')) quickAdd({ at: canvasPointAt({ x, y }) }, { x, y })
}
