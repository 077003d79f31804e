import type { ReactNode } from 'react'
import { toName, WORKFLOW_FOLDER, WORKFLOW_SUFFIX } from '#shared/flow/name.ts'
import { Field } from '../ui/Field.tsx'

const EXAMPLE = 'weekly-brief'

/** Takes any words, and shows the file that they make. */
export function NameField({ words, onChange }: { words: string; onChange(words: string): void }): ReactNode {
  return (
    <Field label="Name" help={`${WORKFLOW_FOLDER}/${toName(words) || EXAMPLE}${WORKFLOW_SUFFIX}`}>
      {(labelling) => (
        <input
          {...labelling}
          className="input"
          value={words}
          placeholder={EXAMPLE}
          onChange={(event) => onChange(event.target.value)}
        />
      )}
    </Field>
  )
}
