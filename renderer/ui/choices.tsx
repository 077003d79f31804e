import { ChevronDown } from 'lucide-react'
import { Switch as RadixSwitch, ToggleGroup } from 'radix-ui'
import { type ComponentProps, type ReactNode, useId } from 'react'
import { type FieldProblem, Notes } from './Field.tsx'

export interface Choice<T extends string> {
  value: T
  label: string
  help?: string
}

interface ChoiceProps<T extends string> {
  value: T
  choices: readonly Choice<T>[]
  onChange(value: NoInfer<T>): void
}

export function Select<T extends string>({
  value,
  choices,
  onChange,
  ...rest
}: ChoiceProps<T> & Omit<ComponentProps<'select'>, keyof ChoiceProps<T>>): ReactNode {
  // A value from the file that is none of the choices is still shown as it is.
  const all = choices.some((choice) => choice.value === value) ? choices : [{ value, label: value }, ...choices]
  return (
    <span className="select">
      <select className="input" value={value} onChange={(event) => onChange(event.target.value as T)} {...rest}>
        {all.map((choice) => (
          <option key={choice.value} value={choice.value}>
            {choice.label}
          </option>
        ))}
      </select>
      <ChevronDown />
    </span>
  )
}

export function Segments<T extends string>({
  label,
  value,
  choices,
  onChange,
}: ChoiceProps<T> & { label: string }): ReactNode {
  return (
    <ToggleGroup.Root
      className="segments"
      type="single"
      aria-label={label}
      value={value}
      onValueChange={(next) => next && onChange(next as T)}
    >
      {choices.map((choice) => (
        <ToggleGroup.Item key={choice.value} value={choice.value}>
          {choice.label}
        </ToggleGroup.Item>
      ))}
    </ToggleGroup.Root>
  )
}

/** Radio buttons, each with a line that explains it. */
export function Options<T extends string>({
  label,
  value,
  choices,
  onChange,
}: ChoiceProps<T> & { label: string }): ReactNode {
  const name = useId()
  return (
    <div className="field" role="radiogroup" aria-labelledby={name}>
      <span id={name} className="field-label">
        {label}
      </span>
      <div className="options">
        {choices.map((choice) => (
          <label key={choice.value}>
            <input type="radio" name={name} checked={choice.value === value} onChange={() => onChange(choice.value)} />
            <strong>{choice.label}</strong>
            <span className="muted">{choice.help}</span>
          </label>
        ))}
      </div>
    </div>
  )
}

interface SwitchProps {
  label: string
  help?: string
  problems?: readonly FieldProblem[]
  checked: boolean
  onChange(checked: boolean): void
}

export function Switch({ label, help, problems, checked, onChange }: SwitchProps): ReactNode {
  const id = useId()
  return (
    <div className="field">
      <div className="row">
        <label className="field-label grow" htmlFor={id}>
          {label}
        </label>
        <RadixSwitch.Root
          id={id}
          className="switch"
          aria-describedby={`${id}-notes`}
          checked={checked}
          onCheckedChange={onChange}
        >
          <RadixSwitch.Thumb />
        </RadixSwitch.Root>
      </div>
      <Notes id={`${id}-notes`} help={help} problems={problems} />
    </div>
  )
}
