import { Check } from 'lucide-react'
import { type ReactNode, useId, useState } from 'react'
import { chosenOf } from '#shared/forms/field-values.ts'
import { optionsOf } from '#shared/forms/parts.ts'
import { Notes } from '../ui/Field.tsx'
import type { PartProps } from './form-context.ts'
import { useField } from './useField.ts'

export function ChoicePicker({ part }: PartProps): ReactNode {
  const { label, unseenLabel, help, problems, value, disabled, set } = useField(part)
  const [filter, setFilter] = useState('')
  const id = useId()
  const takesMany = part.props.variant === 'multipleSelection'
  const isChips = part.props.displayStyle === 'chips'
  const options = optionsOf(part)
  const chosen = chosenOf(value)
  const shown = options.filter((option) => option.label.toLowerCase().includes(filter.trim().toLowerCase()))

  function toggle(toggled: string): void {
    // Going by the options drops a value that is none of them, which nobody could untick.
    const values = options.map((option) => option.value)
    set(takesMany ? values.filter((item) => chosen.includes(item) !== (item === toggled)) : [toggled])
  }

  return (
    <fieldset className="field form-choices" aria-label={unseenLabel} aria-describedby={id} disabled={disabled}>
      {label && <legend className="field-label">{label}</legend>}
      {part.props.filterable === true && (
        <input
          className="input"
          type="search"
          placeholder="Filter"
          aria-label="Filter the options"
          value={filter}
          onChange={(event) => setFilter(event.target.value)}
        />
      )}
      <div className={isChips ? 'form-chips' : 'form-options'}>
        {shown.map((option) => (
          <label key={option.value} className="form-option">
            <input
              type={takesMany ? 'checkbox' : 'radio'}
              name={id}
              aria-invalid={problems.length > 0}
              checked={chosen.includes(option.value)}
              onChange={() => toggle(option.value)}
            />
            {isChips && chosen.includes(option.value) && <Check />}
            {option.label}
          </label>
        ))}
        {shown.length === 0 && <p className="muted">{filter ? 'No option matches.' : 'There are no options.'}</p>}
      </div>
      <Notes id={id} help={help} problems={problems} />
    </fieldset>
  )
}
