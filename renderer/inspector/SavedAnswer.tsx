import type { ReactNode } from 'react'
import { spell } from '#shared/expr/reads.ts'
import { type CanvasStep, type Model, textOf } from '#shared/flow/model.ts'
import { stepTypeOf } from '#shared/flow/workflow.ts'
import { modelIn } from '../canvas/operations.ts'
import { edit, useEditor } from '../editor/store.ts'
import { Button } from '../ui/Button.tsx'
import { Notice } from '../ui/Notice.tsx'

function soleSource({ links, byKey }: Model, { key }: CanvasStep): CanvasStep | undefined {
  const [link, another] = links.filter(({ to, entry }) => to === key && !entry.loop)
  return link && !another && !link.entry.error ? byKey.get(link.from) : undefined
}

/** People expect an approval to pass on what was approved, and would find only its answer in their file. */
export function SavedAnswer({ step }: { step: CanvasStep }): ReactNode {
  const model = useEditor(modelIn)
  const asker = stepTypeOf(step.entry) === 'save_file' && step.entry.input === undefined && soleSource(model, step)
  if (!asker || stepTypeOf(asker.entry) !== 'human_task') return null
  const before = soleSource(model, asker)
  const side = /\.[ct]sv$/i.test(textOf(step.entry.path)) ? 'data' : 'text'
  const value = asker.entry.input ?? (before && `{{ ${spell(['steps', before.id, side])} }}`)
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
