import { withGroupsAround } from '#shared/flow/canvas/model.ts'
import type { StepRun } from '#shared/run/state.ts'
import type { Point } from '#shared/schema/schemas.ts'
import { call } from '../../core/api.ts'
import { currentModel, soleStep } from '../../core/editor-model.ts'
import { itemStatusOf, progressOf } from '../../core/run-marks.ts'
import { pickStepRun, useSelectedRun } from '../../core/selected-run.ts'
import { StatusGlyph } from '../../ui/StatusGlyph.tsx'
import { search } from './finders.tsx'

// Choosing the item of a repeated group whose way through the members the canvas shows.

/** The items that have begun, and the place of the one that is shown. */
function itemsOf(group: string): { items: StepRun[]; index: number } {
  const { marks } = useSelectedRun.getState()
  return { items: marks.steps.get(group)?.stepRun.list?.items ?? [], index: marks.items.get(group)?.index ?? 0 }
}

/** The inspector stays on its side, since the values under the settings follow the item too. */
function show(item: StepRun | undefined): void {
  if (item) pickStepRun(item)
}

export function stepThroughItems(group: string, by: 1 | -1): void {
  const { items, index } = itemsOf(group)
  show(items[index + by])
}

/** After the last it comes to the first again. */
export function showNextFailure(group: string): void {
  const { items, index } = itemsOf(group)
  const failed = items.filter(({ phase }) => phase === 'failed')
  show(failed.find(({ order }) => order > index) ?? failed[0])
}

export async function findItem(group: string, near: Point): Promise<void> {
  const [{ items }, run] = [itemsOf(group), useSelectedRun.getState().id]
  if (!run || !items[0]) return
  const words = await call('runs.items', { run, path: items[0].parent.path })
  const entries = items.map((item) => ({
    key: item.path,
    label: words[item.order] || `Item ${item.order + 1}`,
    detail: item.phase === 'failed' ? item.failure?.message : progressOf(item)[0],
    icon: <StatusGlyph status={itemStatusOf(item)} />,
    aside: String(item.order + 1),
    words: `${item.order + 1} ${itemStatusOf(item)}`,
    choose: () => show(item),
  }))
  search({ label: 'Find an item', entries, near })
}

/** The nearest group with items that the selected step is or lies in, or else the only one. */
export function groupInFocus(): string | undefined {
  const { items } = useSelectedRun.getState().marks
  const around = withGroupsAround(currentModel(), soleStep()?.key).find((key) => items.has(key))
  return around ?? (items.size === 1 ? [...items.keys()][0] : undefined)
}
