import type { ReactNode } from 'react'
import { toName, WORKFLOW_FOLDER, WORKFLOW_SUFFIX } from '#shared/flow/name.ts'
import { Field } from '../ui/Field.tsx'

/** Takes any words, and shows the file that they make. */
export function NameField({ words, onChange }: { words: string; onChange(words: string): void }): ReactNode {
  return (
    <Field label="Name" help={`${WORKFLOW_FOLDER}/${toName(words) || '…'}${WORKFLOW_SUFFIX}`}>
      {(labelling) => (
        <input
          {...labelling}
          className="input"
          value={words}
          placeholder="weekly-brief"
          onChange={(event) => onChange(event.target.value)}
        />
      )}
    </Field>
  )
}
