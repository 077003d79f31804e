import type { FinalConnectionState } from '@xyflow/react'
import type { MouseEvent as ReactMouseEvent } from 'react'
import { frameAt } from '#shared/flow/canvas/frames.ts'
import { withGroupsAround } from '#shared/flow/canvas/model.ts'
import type { Point } from '#shared/schema/schemas.ts'
import { currentModel, currentScene } from '../../core/editor-model.ts'
import { isEditable, useEditor } from '../../core/editor-store.ts'
import { quickAdd } from './finders.tsx'
import { focusSettings } from './focus-inspector.ts'
import { linkSteps } from './linking.tsx'
import { writeInNote } from './NoteCard.tsx'
import { canvasPointAt } from './viewport.ts'

/** The outermost frame at a point that a step is not in. A link from that step which is dropped there is for it. */
function otherFrameAt(point: Point, key: string): string | undefined {
  const model = currentModel()
  const own = withGroupsAround(model, key)
  return withGroupsAround(model, frameAt(model, currentScene(), point)).findLast((group) => !own.includes(group))
}

/** A link may be dropped anywhere on a card or a frame, and on empty canvas it asks for the step to end at. */
export function onLinkDropped(
  event: MouseEvent | TouchEvent,
  { fromNode, fromHandle, toNode, isValid }: FinalConnectionState,
): void {
  if (!fromNode) return
  const { clientX: x = 0, clientY: y = 0 } = ('changedTouches' in event ? event.changedTouches[0] : event) ?? {}
  const under = document.elementFromPoint(x, y)?.closest<HTMLElement>('.react-flow__node-step, .react-flow__node-frame')
    ?.dataset.id
  const leadsOn = fromHandle?.type === 'source'
  const at = canvasPointAt({ x, y })
  const other = isValid ? toNode?.id : (under ?? (at && otherFrameAt(at, fromNode.id)))
  if (other === undefined) {
    // From the edge of a frame to its inside, where a step needs no link.
    if (at && frameAt(currentModel(), currentScene(), at) === fromNode.id) quickAdd({ at }, { x, y })
    else if (at) quickAdd({ at, [leadsOn ? 'from' : 'to']: fromNode.id }, { x, y })
  } else if (isValid || other !== fromNode.id) linkSteps(leadsOn ? fromNode.id : other, leadsOn ? other : fromNode.id)
}

export function onDoubleClick({ target, clientX: x, clientY: y }: ReactMouseEvent): void {
  const element = target as Element
  if (element.closest('.card, .frame-heading, .link, .pill') && !element.closest('button:not(.pill)')) focusSettings()
  if (!isEditable(useEditor.getState())) return
  const note = element.closest<HTMLElement>('.react-flow__node-note')?.dataset.id
  if (note) writeInNote(note)
  else if (element.matches('.react-flow__pane')) quickAdd({ at: canvasPointAt({ x, y }) }, { x, y })
}
