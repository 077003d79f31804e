import { Refusal } from '#shared/errors.ts'
import { shownSteps } from '#shared/flow/canvas/frames.ts'
import type { Box, CanvasNote, CanvasStep } from '#shared/flow/canvas/model.ts'
import { changeNotes } from '#shared/flow/edit/notes.ts'
import { type Removal, removalOf } from '#shared/flow/edit/removal.ts'
import { isSwitchedOff, switchedOff, switchedOn } from '#shared/flow/edit/switching.ts'
import { listed } from '#shared/wording.ts'
import { currentData, currentModel, currentScene, selectedIn } from '../../core/editor-model.ts'
import { edit, select } from '../../core/editor-store.ts'
import { usePreferences } from '../../core/preferences.ts'
import { ownStepOf, pickPath, useSelectedRun } from '../../core/selected-run.ts'
import { toast, toastError } from '../../ui/toasts.tsx'
import { relink } from './relink.ts'
import { bringIntoView, focusCanvas } from './viewport.ts'

// What can be done to the selection on the canvas.

/** Where a step or a note is drawn, on the canvas as a whole. */
export function boxOf(part: CanvasStep | CanvasNote): Box {
  const { key, position, width, height } = part
  return currentScene().boxes.get(key) ?? { x: 0, y: 0, ...position, width, height }
}

/** A link names its ends by id, so a step with none, or with another's, cannot have one. Says so if that is the case. */
export function canBeLinked(...keys: (string | undefined)[]): boolean {
  const nameless = currentModel().steps.some(({ key, id }) => key !== id && keys.includes(key))
  if (nameless) toastError(new Refusal('Give the step an id of its own first, under Id and links.'))
  return !nameless
}

/** What a deletion has changed that the canvas does not make plain. */
function reportRemoval({ unasked, unjoined }: Removal): void {
  const { byKey, links } = currentModel()
  const titles = (keys: string[]): string => listed(keys.map((key) => `“${byKey.get(key)?.title}”`))
  const unlinked = unjoined.filter((key) => !links.some(({ to, entry }) => to === key && !entry.loop))
  const sentences = [
    unasked.length > 0 && `Nobody is asked before ${titles(unasked)} any more.`,
    unjoined.length > 0 && `The link to ${titles(unjoined)} is gone, since it depended on the deleted step.`,
    unlinked.length > 0 && `With no link to it, ${titles(unlinked)} would start with every run.`,
  ].filter(Boolean)
  if (sentences.length > 0) toast({ title: 'Look over the links', message: sentences.join(' ') })
}

export function deleteSelection(): void {
  const { steps, links, notes } = selectedIn()
  const removal = removalOf(currentModel(), new Set([...steps, ...links].map(({ key }) => key)))
  const { edits } = removal
  if (notes.length > 0)
    edits.push(changeNotes(currentData(), (all) => all.filter((_, at) => !notes.some(({ index }) => index === at))))
  if (relink(edits)) {
    select({})
    reportRemoval(removal)
  }
  focusCanvas()
}

function areSwitchedOff(steps: readonly CanvasStep[]): boolean {
  return steps.every(({ entry }) => isSwitchedOff(entry.skip_if))
}

export function switchSelection(): void {
  const { steps } = selectedIn()
  const turn = areSwitchedOff(steps) ? switchedOn : switchedOff
  edit(
    steps.map(({ index, entry }) => ({ type: 'set', path: ['nodes', index, 'skip_if'], value: turn(entry.skip_if) })),
  )
}

export function selectAll(): void {
  const { notes } = currentModel()
  select({ steps: shownSteps(currentModel()).map(({ key }) => key), notes: notes.map(({ key }) => key) })
  focusCanvas()
}

export function goToStep(key: string): void {
  select({ steps: [key] })
  focusCanvas()
  bringIntoView(key)
}

/** From a row of the run panel, which may be an item, a round, or a step of a called workflow. */
export function selectStepOfRun(path: string): void {
  const stepRun = pickPath(path)
  if (!stepRun) return
  const { id } = ownStepOf(stepRun).node.step
  select({ steps: [id] })
  useSelectedRun.setState({ inspects: 'run' })
  usePreferences.setState({ isInspectorOpen: true })
  bringIntoView(id)
}
