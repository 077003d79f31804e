import type { Edit } from '#shared/flow/edit/edits.ts'
import {
  type Box,
  CARD,
  type CanvasStep,
  COLUMN,
  clearOf,
  GATEWAY,
  type Model,
  modelOf,
  snapped,
} from '#shared/flow/model.ts'
import { unusedName } from '#shared/flow/name.ts'
import type { Point } from '#shared/flow/schemas.ts'
import { type StepType, stepDefinitions } from '#shared/steps/registry.ts'
import { own } from '#shared/value.ts'
import { type EditorState, edit, select, useEditor } from '../editor/store.ts'
import { stepIdOf, useShownRun } from '../runs/shown-run.ts'
import { usePreferences } from '../shell/place.ts'
import { toast } from '../ui/toasts.tsx'
import { bringIntoView, centreOfView, focusCanvas } from './viewport.ts'

// What the canvas does to the file.

const NO_DATA = {}
const NEW_LOOP_ROUNDS = 3

export function modelIn({ document }: Pick<EditorState, 'document'>): Model {
  return modelOf(document?.data ?? NO_DATA)
}

export function currentModel(): Model {
  return modelIn(useEditor.getState())
}

export function boxOf({ key, position, width, height }: CanvasStep, layout = useEditor.getState().layout): Box {
  return { x: 0, y: 0, ...(position ?? own(layout, key)), width, height }
}

/** `centre` is where it was dropped. Without one it goes beside the selected step, or else in the middle of the view. */
export function addStep(type: StepType, centre?: Point): void {
  const { stem, gateway } = stepDefinitions[type]
  const size = gateway ? GATEWAY : CARD
  const { steps, byKey } = currentModel()
  const selected = byKey.get(useEditor.getState().selection.steps[0] ?? '')
  const beside = selected && boxOf(selected)
  const { x, y } =
    centre ?? (beside ? { x: beside.x + COLUMN + size.width / 2, y: beside.y + beside.height / 2 } : centreOfView())
  const wanted = snapped({ x: x - size.width / 2, y: y - size.height / 2 })
  const position = centre
    ? wanted
    : clearOf(
        { ...wanted, ...size },
        steps.map((step) => boxOf(step)),
      )

  const id = unusedName(stem, new Set(byKey.keys()), '_')
  if (!edit([{ type: 'add', list: 'nodes', entry: { id, type, position } }])) return
  select({ steps: [id] })
  useShownRun.setState({ inspects: 'settings' })
  focusCanvas()
  if (!centre) bringIntoView(id)
}

export function moveSteps(places: ReadonlyMap<string, Point>, burstName?: string): void {
  const { byKey } = currentModel()
  const moves = [...places].flatMap(([key, place]): Edit[] => {
    const step = byKey.get(key)
    return step ? [{ type: 'set', path: ['nodes', step.index, 'position'], value: snapped(place) }] : []
  })
  edit(moves, burstName)
}

export function nudgeSelection(by: Point): void {
  const { byKey } = currentModel()
  const steps = useEditor.getState().selection.steps.flatMap((key) => byKey.get(key) ?? [])
  moveSteps(new Map(steps.map((step) => [step.key, { x: boxOf(step).x + by.x, y: boxOf(step).y + by.y }])), 'nudge')
}

function leadsTo({ links }: Model, start: string, goal: string): boolean {
  const onward = Map.groupBy(
    links.filter(({ entry }) => !entry.loop),
    ({ from }) => from,
  )
  const reached = new Set([start])
  for (const key of reached) for (const { to } of onward.get(key) ?? []) reached.add(to)
  return reached.has(goal)
}

/** A link that would close a cycle becomes a loop link. */
export function linkSteps(from: string, to: string): void {
  const model = currentModel()
  const twin = model.links.find((link) => link.from === from && link.to === to && Object.keys(link.entry).length === 2)
  const goesBack = leadsTo(model, to, from)
  if (!twin && !edit([{ type: 'add', list: 'edges', entry: { from, to, ...(goesBack && { loop: NEW_LOOP_ROUNDS }) } }]))
    return
  if (goesBack) toast({ message: `This link goes back, so it is a loop of ${NEW_LOOP_ROUNDS} rounds at most.` })
  // A link that is likely to want a condition opens its settings.
  const link =
    twin ?? (goesBack || model.byKey.get(from)?.definition?.gateway ? currentModel().links.at(-1) : undefined)
  if (link) select({ links: [link.key] })
  focusCanvas()
}

export function deleteSelection(): void {
  const { selection } = useEditor.getState()
  const [steps, links] = [new Set(selection.steps), new Set(selection.links)]
  const model = currentModel()
  const goneLinks = model.links.filter(({ key, from, to }) => links.has(key) || steps.has(from) || steps.has(to))
  const isDeleted = edit([
    { type: 'remove', list: 'edges', indexes: goneLinks.map(({ index }) => index) },
    {
      type: 'remove',
      list: 'nodes',
      indexes: model.steps.filter(({ key }) => steps.has(key)).map(({ index }) => index),
    },
  ])
  if (isDeleted) select({})
  focusCanvas()
}

export function selectAll(): void {
  select({ steps: currentModel().steps.map(({ key }) => key) })
  focusCanvas()
}

/** From a row of the run panel, which may be an item, a round, or a step of a called workflow. */
export function selectStepOfRun(path: string): void {
  const id = stepIdOf(path)
  select({ steps: [id] })
  useShownRun.setState({ picked: path, inspects: 'run' })
  usePreferences.setState({ isInspectorOpen: true })
  bringIntoView(id)
}
