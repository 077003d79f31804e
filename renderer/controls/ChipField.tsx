import type { ReactNode } from 'react'
import type { Json, KeyPath } from '#shared/value.ts'
import type { Labelling } from '../ui/Field.tsx'
import { SettingInput } from './SettingInput.tsx'

interface ChipFieldProps extends Partial<Labelling> {
  /** The setting of the open workflow that it is part of, which decides what it can read. It may go deeper. */
  path: KeyPath
  /** The text as the file has it, with its `{{ }}`. */
  value: string
  onChange(text: string): void
  /** What the text stands for, where its worked-out value should show under the field. */
  preview?: Json
  /** It takes line breaks. */
  lines?: boolean
  /** `tall` and `mono`. */
  className?: string
  placeholder?: string
  autoFocus?: boolean
  'aria-label'?: string
}

/** A field for text with templates, or for a bare expression where the setting holds one. */
export function ChipField({ value, onChange, preview, lines, className = '', ...rest }: ChipFieldProps): ReactNode {
  return (
    <SettingInput
      {...rest}
      as={lines ? 'textarea' : 'input'}
      className={`input ${className}`}
      text={value}
      value={preview}
      onType={onChange}
    />
  )
}
