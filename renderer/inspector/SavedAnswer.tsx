import type { ReactNode } from 'react'
import { spell } from '#shared/expr/reads.ts'
import { type CanvasStep, type Model, textOf } from '#shared/flow/model.ts'
import { stepTypeOf } from '#shared/flow/workflow.ts'
import { type Json, toText } from '#shared/value.ts'
import { modelIn } from '../canvas/operations.ts'
import { edit, useEditor } from '../editor/store.ts'
import { Button } from '../ui/Button.tsx'
import { Notice } from '../ui/Notice.tsx'

function soleSource({ links, byKey }: Model, { key }: CanvasStep): CanvasStep | undefined {
  const [link, another] = links.filter(({ to, entry }) => to === key && !entry.loop)
  return link && !another && !link.entry.error ? byKey.get(link.from) : undefined
}

/** The save step's input that gives what the person was shown, if that can be said there. */
function shownBy(model: Model, asker: CanvasStep, file: string): Json | undefined {
  const { input } = asker.entry
  // These names would mean something else in another step.
  if (input !== undefined) return /\{\{.*\b(incoming|item|index)\b/s.test(toText(input)) ? undefined : input
  const before = soleSource(model, asker)
  if (!before) return undefined
  const step = spell(['steps', before.id])
  return /\.[ct]sv$/i.test(file) ? `{{ resultOf(${step}) }}` : `{{ ${step}.text }}`
}

/** People expect an approval to pass on what was approved, and would find only its answer in their file. */
export function SavedAnswer({ step }: { step: CanvasStep }): ReactNode {
  const model = useEditor(modelIn)
  const asker = stepTypeOf(step.entry) === 'save_file' && step.entry.input === undefined && soleSource(model, step)
  if (!asker || stepTypeOf(asker.entry) !== 'human_task') return null
  const value = shownBy(model, asker, textOf(step.entry.path))
  return (
    <Notice>
      <div className="stack">
        <p>This saves the person’s answer.</p>
        {value !== undefined && (
          <Button onClick={() => edit([{ type: 'set', path: ['nodes', step.index, 'input'], value }])}>
            Save what they saw
          </Button>
        )}
      </div>
    </Notice>
  )
}
