import type { ReactNode } from 'react'
import { takesFiles } from '#shared/files/inputs.ts'
import { type FileRecord, filesIn } from '#shared/files/record.ts'
import type { Field as InputField } from '#shared/schema/fields.ts'
import { choicesOf, kindOf } from '#shared/schema/input-entries.ts'
import { type Json, toText } from '#shared/value.ts'
import { FileInput } from '../files/FileInput.tsx'
import { Select, Switch } from '../ui/choices.tsx'
import { Field, type Labelling } from '../ui/Field.tsx'

interface InputControlProps {
  field: InputField
  entry: Json
  fault: string | undefined
  onChange(entry: Json): void
}

export function InputControl({ field, entry, fault, onChange }: InputControlProps): ReactNode {
  const kind = kindOf(field)
  const label = field.label ?? field.name
  const text = toText(entry)

  function control(labelling: Labelling): ReactNode {
    const typing = {
      ...labelling,
      value: text,
      onChange: (event: { target: { value: string } }) => onChange(event.target.value),
    }
    if (kind === 'files') {
      const takesMany = takesFiles(field) === 'many'
      const change = (files: FileRecord[]): void => onChange(takesMany && files.length > 0 ? files : (files[0] ?? ''))
      return <FileInput labelling={labelling} files={filesIn(entry)} takesMany={takesMany} onChange={change} />
    }
    if (kind === 'choice') {
      const choices = [
        { value: '', label: 'Choose…' },
        ...choicesOf(field)
          .map(toText)
          .map((value) => ({ value, label: value })),
      ]
      return <Select {...labelling} value={text} choices={choices} onChange={onChange} />
    }
    if (kind === 'choices') {
      const chosen = Array.isArray(entry) ? entry : []
      const flip = (flipped: Json): void =>
        onChange(choicesOf(field).filter((choice) => chosen.includes(choice) !== (choice === flipped)))
      return (
        <fieldset {...labelling} className="options" aria-label={label}>
          {choicesOf(field).map((choice) => (
            <label key={toText(choice)}>
              <input type="checkbox" checked={chosen.includes(choice)} onChange={() => flip(choice)} />
              {toText(choice)}
            </label>
          ))}
        </fieldset>
      )
    }
    if (kind === 'lines') return <textarea {...typing} className="input tall" placeholder="One on each line" />
    if (kind === 'json') return <textarea {...typing} className="input tall mono" placeholder={field.type} />
    return (
      <div className="row">
        <input
          {...typing}
          className="input"
          type={kind === 'date' ? 'date' : 'text'}
          inputMode={kind === 'number' ? 'decimal' : undefined}
        />
        {field.unit && <span className="muted figures">{field.unit}</span>}
      </div>
    )
  }

  if (kind === 'switch') {
    return (
      <div className="field">
        <Switch label={label} checked={entry === true} onChange={onChange} />
        {field.description && <p className="field-help">{field.description}</p>}
      </div>
    )
  }
  return (
    <Field
      label={label}
      help={field.description}
      aside={field.optional && <span className="field-help">Optional</span>}
      problems={fault ? [{ message: fault }] : []}
    >
      {control}
    </Field>
  )
}
