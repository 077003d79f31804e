import { type ChangeEvent, type ReactNode, useId, useState } from 'react'
import { dateKindOf, dateRangeOf, shownDate } from '#shared/forms/dates.ts'
import { sliderRangeOf } from '#shared/forms/field-values.ts'
import { readNumber } from '#shared/forms/numbers.ts'
import { textOf } from '#shared/forms/parts.ts'
import { Field, Notes } from '../ui/Field.tsx'
import type { PartProps } from './form-context.ts'
import { useField } from './useField.ts'

export function TextField({ part }: PartProps): ReactNode {
  const { label, unseenLabel, help, problems, value, disabled, set } = useField(part)
  const { variant } = part.props
  // A one-line input would drop the line breaks of a text that the run gave it.
  const [hasLines] = useState(variant !== 'obscured' && textOf(value).includes('\n'))
  const control = {
    'aria-label': unseenLabel,
    value: textOf(value),
    disabled,
    onChange: (event: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) => set(event.target.value),
  }
  return (
    <Field label={label} help={help} problems={problems}>
      {(labelling) =>
        variant === 'longText' || hasLines ? (
          <textarea className="input tall" {...labelling} {...control} />
        ) : (
          // A number is typed as text, since the browser's number input hides what it cannot read.
          <input
            className="input"
            type={variant === 'obscured' ? 'password' : 'text'}
            inputMode={variant === 'number' ? 'decimal' : undefined}
            {...labelling}
            {...control}
          />
        )
      }
    </Field>
  )
}

export function CheckBox({ part }: PartProps): ReactNode {
  const { label, unseenLabel, help, problems, value, disabled, set } = useField(part)
  const notesId = useId()
  return (
    <div className="field">
      <label className="form-option">
        <input
          type="checkbox"
          aria-label={unseenLabel}
          aria-invalid={problems.length > 0}
          aria-describedby={notesId}
          checked={value === true}
          disabled={disabled}
          onChange={(event) => set(event.target.checked)}
        />
        {label}
      </label>
      <Notes id={notesId} help={help} problems={problems} />
    </div>
  )
}

export function Slider({ part }: PartProps): ReactNode {
  const { label, unseenLabel, help, problems, value, disabled, set } = useField(part)
  const { min, max } = sliderRangeOf(part.props)
  const number = readNumber(value) ?? min
  // A2UI has no step. A range such as 0 to 1 is about fractions, and gets a hundred stops or so.
  const isWhole = max - min > 1 && Number.isInteger(min) && Number.isInteger(max)
  const step = isWhole ? 1 : 10 ** Math.floor(Math.log10((max - min) / 100))
  return (
    <Field label={label} help={help} problems={problems} aside={<span className="muted figures">{number}</span>}>
      {(labelling) => (
        <input
          className="form-slider"
          style={{ backgroundSize: `${((number - min) / (max - min)) * 100}% 4px, 100% 4px` }}
          type="range"
          aria-label={unseenLabel}
          {...labelling}
          {...{ min, max, step, disabled }}
          value={number}
          onChange={(event) => set(event.target.valueAsNumber)}
        />
      )}
    </Field>
  )
}

export function DateTimeInput({ part }: PartProps): ReactNode {
  const { label, unseenLabel, help, problems, value, disabled, set } = useField(part)
  const kind = dateKindOf(part.props)
  return (
    <Field label={label} help={help} problems={problems}>
      {(labelling) => (
        <input
          className="input"
          type={kind}
          aria-label={unseenLabel}
          {...labelling}
          {...dateRangeOf(part.props)}
          value={shownDate(textOf(value), kind) ?? textOf(value)}
          disabled={disabled}
          onChange={(event) => set(event.target.value)}
        />
      )}
    </Field>
  )
}
