import type { ReactNode } from 'react'
import { toName, WORKFLOW_FOLDER, WORKFLOW_SUFFIX } from '#shared/flow/name.ts'
import { Field } from '../ui/Field.tsx'

const EXAMPLE = 'weekly-brief'

interface NameFieldProps {
  words: string
  /** What happens if it is left empty, where it may be. */
  ifEmpty?: string
  onChange(words: string): void
}

/** Takes any words, and shows the file that they make. */
export function NameField({ words, ifEmpty, onChange }: NameFieldProps): ReactNode {
  return (
    <Field label="Name" help={`${WORKFLOW_FOLDER}/${toName(words) || (ifEmpty ? '…' : EXAMPLE)}${WORKFLOW_SUFFIX}`}>
      {(labelling) => (
        <input
          {...labelling}
          className="input"
          value={words}
          placeholder={ifEmpty ?? EXAMPLE}
          onChange={(event) => onChange(event.target.value)}
        />
      )}
    </Field>
  )
}
