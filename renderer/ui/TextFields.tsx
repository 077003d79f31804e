import type { ReactNode } from 'react'
import { Field } from './Field.tsx'

export interface TextField {
  label: string
  help?: string
  placeholder?: string
  look?: 'lines' | 'secret'
}

interface TextFieldsProps<K extends string> {
  fields: Partial<Record<K, TextField>>
  typed: Record<K, string>
  problems?: Partial<Record<K, string>>
  onChange(typed: Record<K, string>): void
}

/** The plain fields of a dialog, in the order in which they are listed. */
export function TextFields<K extends string>({ fields, typed, problems, onChange }: TextFieldsProps<K>): ReactNode {
  return (Object.entries(fields) as [K, TextField][]).map(([key, { label, help, placeholder, look }]) => {
    const Input = look === 'lines' ? 'textarea' : 'input'
    const message = problems?.[key]
    return (
      <Field key={key} label={label} help={help} problems={message ? [{ message }] : []}>
        {(labelling) => (
          <Input
            {...labelling}
            className={look === 'lines' ? 'input mono' : 'input'}
            type={look === 'secret' ? 'password' : undefined}
            placeholder={placeholder}
            value={typed[key]}
            onChange={(event) => onChange({ ...typed, [key]: event.target.value })}
          />
        )}
      </Field>
    )
  })
}
