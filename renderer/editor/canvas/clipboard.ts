import { isCurl } from '#shared/curl/shell.ts'
import { present } from '#shared/errors.ts'
import { clipOf, clipText, type Placing, pasteEdits, readClip } from '#shared/flow/canvas/clipboard.ts'
import { frameAt, positionOf } from '#shared/flow/canvas/frames.ts'
import { type Box, clearOf, outermost, plus, withMembers } from '#shared/flow/canvas/model.ts'
import type { Edit } from '#shared/flow/edit/edits.ts'
import type { Point } from '#shared/schema/schemas.ts'
import { apiCall } from '#shared/steps/api-call.ts'
import type { JsonObject } from '#shared/value.ts'
import { currentModel, currentScene, selectedIn } from '../../core/editor-model.ts'
import { isEditable, select, useEditor } from '../../core/editor-store.ts'
import { isInField } from '../../core/focused-field.ts'
import { toastError } from '../../ui/toasts.tsx'
import { takenBoxes } from './adding.ts'
import { takeCurl } from './curl.tsx'
import { deleteSelection } from './operations.ts'
import { rearrange } from './relink.ts'
import { bringIntoView, canvasHasFocus, centreOfView, pointerOnCanvas } from './viewport.ts'

/** A group is copied with all that is in it. The other steps stand where they are on the canvas. */
function selectedClip(): JsonObject | undefined {
  const [model, { origins }, { layout }] = [currentModel(), currentScene(), useEditor.getState()]
  const { steps, notes } = selectedIn()
  const keys = withMembers(
    model,
    steps.map(({ key }) => key),
  )
  const places = new Map<string, Point>(notes.map(({ key, position }) => [key, position]))
  for (const step of model.steps.filter(({ key }) => keys.has(key))) {
    const position = positionOf(step, layout)
    places.set(step.key, keys.has(step.parent ?? '') ? position : plus(position, present(origins.get(step.parent))))
  }
  return places.size > 0 ? clipOf(model, places) : undefined
}

function addClip(clip: JsonObject, group: string | undefined, placing: Placing, edits: Edit[] = []): void {
  const before = currentModel()
  const within = group === undefined ? undefined : { key: group, origin: present(currentScene().origins.get(group)) }
  if (!rearrange((draft) => draft.apply([...edits, ...pasteEdits(draft.data, clip, { ...placing, group: within })])))
    return
  const model = currentModel()
  const added = (list: 'steps' | 'notes'): string[] => model[list].slice(before[list].length).map(({ key }) => key)
  const [steps, notes] = [outermost(model, added('steps')).map(({ key }) => key), added('notes')]
  select({ steps, notes })
  bringIntoView(steps[0] ?? notes[0] ?? '')
}

/** Copies of the members of one group stay in it. */
export function duplicateSelection(): void {
  const clip = selectedClip()
  const parents = new Set(outermost(currentModel(), useEditor.getState().selection.steps).map(({ parent }) => parent))
  const [group] = parents.size === 1 ? parents : []
  if (clip) addClip(clip, group, { corner: (bounds) => clearOf(bounds, takenBoxes(group)) })
}

/** Under the pointer if that is on the canvas, in the frame that is there, and never over other steps. */
async function paste(text: string): Promise<void> {
  const { file } = useEditor.getState()
  const clip = isCurl(text) ? undefined : readClip(text)
  const pointer = pointerOnCanvas()
  const { x, y } = pointer ?? centreOfView()
  const { placeTheRest } = await import('#shared/flow/canvas/layout.ts')
  if (useEditor.getState().file !== file) return
  const group = pointer && frameAt(currentModel(), currentScene(), pointer)
  const corner = ({ width, height }: Box): Point =>
    clearOf({ x: x - width / 2, y: y - height / 2, width, height }, takenBoxes(group))
  const placing = { corner, layOut: placeTheRest }
  if (clip) return addClip(clip, group, placing)
  await takeCurl(text, 'Add the step', (settings, edits) =>
    addClip({ nodes: [{ id: apiCall.idPrefix, type: 'api_call', ...settings }] }, group, placing, edits),
  )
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
