import { clipOf, clipText, type Placing, pasteEdits, readClip } from '#shared/flow/canvas/clipboard.ts'
import { type Box, clearOf } from '#shared/flow/canvas/model.ts'
import type { Point } from '#shared/schema/schemas.ts'
import type { JsonObject } from '#shared/value.ts'
import { currentData, currentModel, selectedIn } from '../../core/editor-model.ts'
import { edit, isEditable, select, useEditor } from '../../core/editor-store.ts'
import { isInField } from '../../core/focused-field.ts'
import { toastError } from '../../ui/toasts.tsx'
import { takenBoxes } from './adding.ts'
import { boxOf, deleteSelection } from './operations.ts'
import { bringIntoView, canvasHasFocus, centreOfView, pointerOnCanvas } from './viewport.ts'

function selectedClip(): JsonObject | undefined {
  const { steps, notes } = selectedIn()
  const boxes = new Map([...steps, ...notes].map((part) => [part.key, boxOf(part)]))
  return boxes.size > 0 ? clipOf(currentModel(), boxes) : undefined
}

function addClip(clip: JsonObject, placing: Placing): void {
  const before = currentModel()
  if (!edit(pasteEdits(currentData(), clip, placing))) return
  const added = (list: 'steps' | 'notes'): string[] =>
    currentModel()
      [list].slice(before[list].length)
      .map(({ key }) => key)
  const [steps, notes] = [added('steps'), added('notes')]
  select({ steps, notes })
  bringIntoView(steps[0] ?? notes[0] ?? '')
}

export function duplicateSelection(): void {
  const clip = selectedClip()
  if (clip) addClip(clip, { corner: (bounds) => clearOf(bounds, takenBoxes()) })
}

/** Under the pointer if that is on the canvas, and never over other steps. */
async function paste(text: string): Promise<void> {
  const { file } = useEditor.getState()
  const clip = readClip(text)
  const { x, y } = pointerOnCanvas() ?? centreOfView()
  const corner = ({ width, height }: Box): Point =>
    clearOf({ x: x - width / 2, y: y - height / 2, width, height }, takenBoxes())
  const { placeTheRest } = await import('#shared/flow/canvas/layout.ts')
  if (useEditor.getState().file === file) addClip(clip, { corner, layOut: placeTheRest })
}

function onClipboardEvent(event: ClipboardEvent): void {
  const { type, clipboardData } = event
  if (!clipboardData || !canvasHasFocus() || isInField()) return
  const canEdit = isEditable(useEditor.getState())
  const clip = type === 'paste' ? undefined : selectedClip()
  event.preventDefault()
  if (clip) clipboardData.setData('text/plain', clipText(clip))
  if (clip && type === 'cut' && canEdit) deleteSelection()
  if (type === 'paste' && canEdit) paste(clipboardData.getData('text/plain')).catch(toastError)
}

/** The system's own events serve its keys and its Edit menu alike. Returns how to stop. */
export function listenToClipboard(): () => void {
  const hearing = new AbortController()
  for (const type of ['copy', 'cut', 'paste'] as const) document.addEventListener(type, onClipboardEvent, hearing)
  return () => hearing.abort()
}
