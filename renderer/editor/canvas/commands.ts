import { present } from '#shared/errors.ts'
import { isFrame } from '#shared/flow/canvas/frames.ts'
import type { Point } from '#shared/schema/schemas.ts'
import { call } from '../../core/api.ts'
import type { Command } from '../../core/commands.ts'
import { currentModel, selectedIn, soleStep } from '../../core/editor-model.ts'
import { isEditable, useEditor } from '../../core/editor-store.ts'
import { isInField } from '../../core/focused-field.ts'
import { inEditor } from '../../core/navigation.ts'
import { addNote, type Slot } from './adding.ts'
import { tidy } from './arranging.ts'
import { duplicateSelection } from './clipboard.ts'
import { findGroup, findLinkEnd, findStep, findTriggerKind, quickAdd } from './finders.tsx'
import { focusSettings } from './focus-inspector.ts'
import { canChangeGroup, repeatSelection, selectedGroups, toggleFold, ungroupSelection } from './grouping.ts'
import { groupInFocus, stepThroughItems } from './items.tsx'
import { writeInNote } from './NoteCard.tsx'
import { deleteSelection, selectAll, switchSelection } from './operations.ts'
import { canvasHasFocus, canvasItselfHasFocus, fitView, focusCanvas, pointerOnCanvas, zoomBy } from './viewport.ts'

export const onCanvas = (): boolean => inEditor() && useEditor.getState().pane === 'canvas'
const canEdit = (): boolean => onCanvas() && isEditable(useEditor.getState())
const hasSteps = (): boolean => onCanvas() && currentModel().steps.length > 0
const hasCards = (): boolean => selectedIn().steps.length + selectedIn().notes.length > 0

/** After the selected step, in the selected link or empty frame, or else at a point if nothing is selected. */
export function slotAtSelection(at?: Point): Slot {
  const { steps, links, count } = selectedIn()
  if (count === 1 && links[0]) return { into: links[0].key }
  if (count === 1 && steps[0] && isFrame(steps[0]) && !currentModel().members.has(steps[0].key))
    return { group: steps[0].key }
  return count === 1 && steps[0] ? { from: steps[0].key } : { at: count === 0 ? at : undefined }
}

function editSelection(): void {
  const { notes, count } = selectedIn()
  if (count === 1 && notes[0]) writeInNote(notes[0].key)
  else focusSettings()
}

/** The system has these keys and their place in the Edit menu. This does the same from the palette. */
function clipboardCommand(action: 'cut' | 'copy' | 'paste', label: string, keys: string, when: () => boolean): Command {
  function run(): Promise<void> {
    focusCanvas()
    return call('desktop.useClipboard', { action })
  }
  return { menu: 'Canvas', isNative: true, label, keys, when, run }
}

/** Keys with no Mod act only while the canvas has the focus. */
function command(label: string, keys: string, when: () => boolean, run: () => unknown): Command {
  const keysWhen = keys.startsWith('Mod') ? undefined : (): boolean => canvasHasFocus() && !isInField()
  return { menu: 'Canvas', label, keys, when, keysWhen, run }
}

export const CANVAS_COMMANDS: Record<string, Command> = {
  'canvas.add': command('Add a step', 'A', canEdit, () => quickAdd(slotAtSelection(pointerOnCanvas()))),
  'canvas.worker': command('Add a worker', 'W', canEdit, findTriggerKind),
  'canvas.note': command('Add a sticky note', 'N', canEdit, () => addNote(pointerOnCanvas())),
  'canvas.link': command(
    'Link to another step',
    'L',
    () => canEdit() && soleStep() !== undefined,
    () => findLinkEnd(present(soleStep())),
  ),
  'canvas.edit': { ...command('Edit the selection', 'Enter', onCanvas, editSelection), keysWhen: canvasItselfHasFocus },
  'canvas.switch': command('Switch off or on', 'D', () => canEdit() && selectedIn().steps.length > 0, switchSelection),
  'canvas.group': command(
    'Repeat for each…',
    'Mod+G',
    () => canEdit() && selectedIn().steps.length > 0,
    repeatSelection,
  ),
  'canvas.ungroup': command('Ungroup', 'Mod+Shift+G', () => canEdit() && selectedGroups().length > 0, ungroupSelection),
  'canvas.fold': command(
    'Fold or unfold',
    'F',
    () => canEdit() && selectedGroups().length > 0,
    () => toggleFold(selectedGroups()),
  ),
  'canvas.move': command(
    'Move into or out of a group',
    'M',
    () => canEdit() && canChangeGroup(),
    () => findGroup(selectedIn().steps),
  ),
  'canvas.previousItem': command(
    'Show the previous item',
    '[',
    () => onCanvas() && groupInFocus() !== undefined,
    () => stepThroughItems(present(groupInFocus()), -1),
  ),
  'canvas.nextItem': command(
    'Show the next item',
    ']',
    () => onCanvas() && groupInFocus() !== undefined,
    () => stepThroughItems(present(groupInFocus()), 1),
  ),
  'canvas.cut': clipboardCommand('cut', 'Cut', 'Mod+X', () => canEdit() && hasCards()),
  'canvas.copy': clipboardCommand('copy', 'Copy', 'Mod+C', () => onCanvas() && hasCards()),
  'canvas.paste': clipboardCommand('paste', 'Paste', 'Mod+V', canEdit),
  'canvas.duplicate': command('Duplicate', 'Mod+D', () => canEdit() && hasCards(), duplicateSelection),
  'canvas.delete': command(
    'Delete the selection',
    'Delete',
    () => canEdit() && selectedIn().count > 0,
    deleteSelection,
  ),
  'canvas.selectAll': {
    ...command('Select all', 'Mod+A', onCanvas, selectAll),
    menu: 'Edit',
    inFields: false,
    fieldAction: 'selectAll',
  },
  'canvas.find': command('Find a step', 'Mod+F', hasSteps, findStep),
  'canvas.tidy': command('Tidy the layout', 'Shift+T', () => canEdit() && hasSteps(), tidy),
  'canvas.fit': { ...command('Fit the workflow in view', 'Shift+F', onCanvas, fitView), keysWhen: undefined },
  'canvas.zoomIn': command('Zoom in', '=', onCanvas, () => zoomBy('zoomIn')),
  'canvas.zoomOut': command('Zoom out', '-', onCanvas, () => zoomBy('zoomOut')),
}
