import { type CanvasStep, outermost, shownAs } from '#shared/flow/canvas/model.ts'
import { moveToGroup } from '#shared/flow/edit/borders.ts'
import { ungroup, wrapInGroup } from '#shared/flow/edit/grouping.ts'
import { settle } from '#shared/flow/edit/room.ts'
import { currentModel, selectedIn } from '../../core/editor-model.ts'
import { select, useEditor } from '../../core/editor-store.ts'
import { clearFieldDrafts } from '../../core/field-drafts.ts'
import { focusSettings } from './focus-inspector.ts'
import { canBeLinked } from './operations.ts'
import { rearrange } from './relink.ts'
import { bringIntoView, focusCanvas } from './viewport.ts'

// What can be done with groups on the canvas.

export function selectedGroups(): CanvasStep[] {
  return selectedIn().steps.filter(({ isGroup }) => isGroup)
}

/** Gives the new group's id. */
function repeatSteps(keys: string[]): string | undefined {
  let group: string | undefined
  const isDone =
    canBeLinked(...keys) &&
    rearrange((draft) => {
      group = wrapInGroup(draft, keys)
    })
  if (!isDone || group === undefined) return undefined
  clearFieldDrafts(group)
  return group
}

/** The inspector then asks for the list. */
export function repeatSelection(): void {
  const group = repeatSteps(selectedIn().steps.map(({ key }) => key))
  if (group === undefined) return
  select({ steps: [group] })
  bringIntoView(group)
  focusSettings()
}

export function ungroupSelection(): void {
  const groups = selectedGroups().map(({ key }) => key)
  const freed: string[] = []
  const isDone = rearrange((draft) => {
    for (const key of groups) freed.push(...ungroup(draft, key))
  })
  if (isDone) select({ steps: freed.filter((key) => !groups.includes(key)) })
  focusCanvas()
}

/** Folds them all, unless all are folded. */
export function toggleFold(groups: readonly CanvasStep[]): void {
  const folded = groups.every(({ isFolded }) => isFolded) ? undefined : true
  rearrange((draft) => {
    for (const { key } of groups) draft.set(key, { folded })
  })
  // Delete would otherwise reach what can no longer be seen.
  const [model, { steps, links }] = [currentModel(), selectedIn()]
  const selection = {
    ...useEditor.getState().selection,
    steps: [...new Set(steps.map(({ key }) => shownAs(model, key)))],
    links: links.flatMap(({ key, from }) => (shownAs(model, from) === from ? key : [])),
  }
  select(selection)
  focusCanvas()
}

/** Whether the selected steps have a group to leave, or another to go into. */
export function canChangeGroup(): boolean {
  const { steps } = selectedIn()
  return steps.length > 0 && currentModel().steps.some((step) => step.isGroup && !steps.includes(step))
}

/** Into a group, or with none out of all, to wherever there is room. */
export function moveSteps(chosen: string[], group: string | undefined): void {
  const keys = outermost(currentModel(), chosen).flatMap(({ key, parent }) => (parent === group ? [] : key))
  const [first] = keys
  focusCanvas()
  if (first === undefined || !canBeLinked(group, ...keys)) return
  rearrange((draft) => {
    moveToGroup(draft, keys, group)
    settle(draft, keys, false)
  })
  bringIntoView(first)
}
