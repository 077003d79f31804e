import type { ReactNode } from 'react'
import { toName, WORKFLOW_FOLDER, WORKFLOW_SUFFIX } from '#shared/flow/file/name.ts'
import { Field } from '../ui/Field.tsx'

const EXAMPLE = 'weekly-brief'

interface NameFieldProps {
  words: string
  onChange(words: string): void
}

/** Takes any words, and shows the file that they make. */
export function NameField({ words, onChange }: NameFieldProps): ReactNode {
  const file = `${WORKFLOW_FOLDER}/${toName(words) || EXAMPLE}${WORKFLOW_SUFFIX}`
  return (
    <Field label="Name" help={file}>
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
