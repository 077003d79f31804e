import { create } from 'zustand'
import { type Drawing, likenessOf, type Pin, placePins } from '#shared/debug/pins.ts'
import { present } from '#shared/errors.ts'
import { modelOf } from '#shared/flow/canvas/model.ts'
import { readWorkflow, stepTypeOf } from '#shared/flow/file/workflow.ts'
import type { StepRun } from '#shared/run/state.ts'
import { isSame } from '#shared/value.ts'
import { toastError } from '../ui/toasts.tsx'
import { call, coalesced } from './api.ts'
import { useEditor } from './editor-store.ts'
import { useSelectedRun } from './selected-run.ts'

interface Pins {
  /** By the id that its step has in the text as it stands, saved or not. */
  placed: ReadonlyMap<string, Pin>
  /** Those whose steps have gone. They stay, since an undo may bring a step back. */
  lost: readonly Pin[]
}

const NONE: Pins = { placed: new Map(), lost: [] }

/** The open workflow's pins. */
export const usePins = create<Pins>(() => NONE)

/** Only the steps of some types are read, since this is done on every edit. */
function drawingWith(types: readonly (string | undefined)[]): Drawing | undefined {
  const { document } = useEditor.getState()
  if (!document) return undefined
  const { steps, links } = modelOf(document.data)
  const nodes = steps.map(({ entry }) => entry).filter((entry) => types.includes(stepTypeOf(entry)))
  return { nodes: readWorkflow({ nodes }, () => undefined).workflow.nodes, edges: links }
}

/** Each pin notes what its step looks like after every edit, so it is never more than one edit from finding it. */
function updatePlacement(pins: readonly Pin[]): void {
  const drawing = pins.length > 0 ? drawingWith(pins.map(({ step }) => step.type)) : undefined
  const ids = drawing ? placePins(pins, drawing) : new Map<Pin, string>()
  const placed = new Map<string, Pin>()
  for (const [pin, id] of ids) {
    const step = present(likenessOf(id, present(drawing)))
    const hasMoved = !isSame(step, pin.step)
    if (hasMoved) call('pins.move', { key: pin.key, step }).catch(toastError)
    placed.set(id, hasMoved ? { ...pin, step } : pin)
  }
  usePins.setState(drawing ? { placed, lost: pins.filter((pin) => !ids.has(pin)) } : NONE)
}

const reload = coalesced(async () => {
  const { file } = useEditor.getState()
  const pins = file ? await call('pins.list', file) : []
  if (useEditor.getState().file === file) updatePlacement(pins)
})

useEditor.subscribe(({ file, document }, before) => {
  const { placed, lost } = usePins.getState()
  if (file !== before.file) usePins.setState(NONE)
  if (file !== before.file || !before.document) reload()
  else if (document !== before.document && placed.size + lost.length > 0) updatePlacement([...placed.values(), ...lost])
})

/** The step in the run that is shown, if it gave something there. */
export function pinnable(id: string): StepRun | undefined {
  const stepRun = useSelectedRun.getState().marks.steps.get(id)?.stepRun
  return stepRun?.phase === 'done' ? stepRun : undefined
}

export async function pin(id: string): Promise<void> {
  const [run, stepRun] = [useSelectedRun.getState().id, pinnable(id)]
  const drawing = drawingWith([stepRun?.node.step.type])
  const step = drawing && likenessOf(id, drawing)
  if (!run || !stepRun || !step) throw new Error('This step has no output to pin. Run it first.')
  await call('pins.add', { run, path: stepRun.path, step })
  reload()
}

export async function unpin(...pins: (Pin | undefined)[]): Promise<void> {
  for (const each of pins) if (each) await call('pins.remove', { key: each.key })
  reload()
}
