import type { ReactNode } from 'react'
import type { Cause } from '#shared/errors.ts'
import { currentModel } from '../core/editor-model.ts'
import { edit } from '../core/editor-store.ts'
import { Button } from '../ui/Button.tsx'

function typeAsNumber(id: string, column: string): void {
  const step = currentModel().steps.find((found) => found.id === id)
  if (!step) return
  const fields = Array.isArray(step.entry.fields) ? step.entry.fields : []
  edit([{ type: 'set', path: ['nodes', step.index, 'fields'], value: [...fields, { name: column, type: 'number' }] }])
}

/** A button for each column that these problems say should be a number. */
export function ColumnOffers({ problems }: { problems: readonly { cause?: Cause }[] }): ReactNode {
  const columns = problems.flatMap(({ cause }) => (cause?.code === 'column_untyped' ? cause.details : []))
  return Array.from(
    new Map(columns.map((found) => [`${found.step} ${found.column}`, found])),
    ([key, { step, column }]) => (
      <Button key={key} onClick={() => typeAsNumber(step, column)}>
        Read “{column}” as a number
      </Button>
    ),
  )
}
