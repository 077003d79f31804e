import { CaseSensitive, CircleAlert, TextCursorInput, Variable, X } from 'lucide-react'
import { type ComponentProps, type ReactNode, useId } from 'react'
import { fieldAt, titlesAt } from '#shared/assist/data-fields.ts'
import type { Field } from '#shared/conditions/condition.ts'
import { OPERATORS } from '#shared/conditions/operators.ts'
import { wordsOf } from '#shared/expr/labels.ts'
import type { Site } from '#shared/flow/check/expressions.ts'
import type { KeyPath } from '#shared/value.ts'
import { IconButton } from '../ui/Button.tsx'
import { Select } from '../ui/choices.tsx'
import { Notes } from '../ui/Field.tsx'
import { choicesFor, type DraftRow, hasCase, lackOf, operatorsFor } from './condition-drafts.ts'
import { TYPE_ICONS } from './DataTree.tsx'
import { FieldPicker } from './FieldPicker.tsx'

const PLACEHOLDERS = {
  value: 'Value',
  number: 'A number',
  text: 'The text to look for',
  pattern: '(?i)error \\d+',
  day: '',
  values: 'One, another',
}

interface FieldButtonProps extends ComponentProps<'button'> {
  label: string
  site: Site
  field: Field | undefined
}

function FieldButton({ label, site, field, ...rest }: FieldButtonProps): ReactNode {
  const words = field ? wordsOf(field.path, titlesAt(site)) : []
  const whole = words.join(' › ')
  const data = field && fieldAt(site, field.path)
  const Icon = field && (data ? TYPE_ICONS[data.type] : CircleAlert)
  return (
    <button
      {...rest}
      type="button"
      className="input field-button"
      aria-label={`${label}: ${whole || 'pick one'}`}
      title={whole}
    >
      {Icon && <Icon />}
      {words.length > 1 && <span className="muted one-line field-source">{words.slice(0, -1).join(' › ')} ›</span>}
      <span className={field ? 'one-line' : 'one-line muted'}>{words.at(-1) ?? 'Pick a field…'}</span>
    </button>
  )
}

interface ConditionRowProps {
  label: string
  path: KeyPath
  site: Site
  draft: DraftRow
  onChange(change: Partial<DraftRow>): void
  onRemove(): void
}

function Value({ path, site, draft, onChange, notes }: ConditionRowProps & { notes: string }): ReactNode {
  const { field, operator, text, other, matchesCase = false } = draft
  const { takes } = OPERATORS[operator]
  if (!field || !takes) return null
  const data = fieldAt(site, field.path)
  const choices =
    takes === 'value' ? choicesFor(data, operator).map((choice) => ({ value: `${choice}`, label: `${choice}` })) : []
  const shared = { 'aria-label': 'Value', 'aria-describedby': notes, value: text }

  function typed(): ReactNode {
    if (choices.length > 0)
      return (
        <Select
          {...shared}
          choices={text ? choices : [{ value: '', label: 'Choose…' }, ...choices]}
          onChange={(next) => onChange({ text: next })}
        />
      )
    if (takes === 'day')
      return (
        <input
          {...shared}
          className="input"
          type="date"
          max="9999-12-31"
          onChange={({ target }) => onChange({ text: target.value })}
        />
      )
    return (
      <textarea
        {...shared}
        className={takes === 'pattern' ? 'input mono' : 'input'}
        rows={1}
        placeholder={takes && PLACEHOLDERS[takes]}
        // A line break that cannot be seen would match nothing.
        onKeyDown={(event) =>
          event.key === 'Enter' && !event.shiftKey && !event.nativeEvent.isComposing && event.preventDefault()
        }
        onChange={({ target }) => onChange({ text: target.value })}
      />
    )
  }

  return (
    <div className="condition-value">
      {!other && typed()}
      {takes !== 'values' && (
        <FieldPicker path={path} onPick={(picked) => onChange({ other: { path: picked.path } })}>
          {other ? (
            <FieldButton label="Value" site={site} field={other} />
          ) : (
            <IconButton icon={Variable} label="Compare with a field" />
          )}
        </FieldPicker>
      )}
      {other && (
        <IconButton icon={TextCursorInput} label="Type it instead" onClick={() => onChange({ other: undefined })} />
      )}
      {hasCase(data, operator) && (
        <IconButton
          icon={CaseSensitive}
          label="Match capitals"
          aria-pressed={matchesCase}
          onClick={() => onChange({ matchesCase: !matchesCase })}
        />
      )}
    </div>
  )
}

export function ConditionRow(props: ConditionRowProps): ReactNode {
  const { label, path, site, draft, onChange, onRemove } = props
  const { field, operator } = draft
  const notes = useId()
  const operators = new Set([...operatorsFor(field && fieldAt(site, field.path)), operator])
  const lack = lackOf(draft)
  return (
    <fieldset className="condition-row" aria-label={label}>
      <FieldPicker path={path} onPick={(picked) => onChange({ field: { path: picked.path } })}>
        <FieldButton label="Field" site={site} field={field} />
      </FieldPicker>
      {field && (
        <Select
          aria-label="Operator"
          value={operator}
          choices={Array.from(operators, (value) => ({ value, label: OPERATORS[value].label }))}
          onChange={(next) => onChange({ operator: next })}
        />
      )}
      <Value {...props} notes={notes} />
      <IconButton className="icon remove" icon={X} label="Remove the condition" onClick={onRemove} />
      <Notes id={notes} problems={lack ? [{ message: lack, severity: draft.text ? 'warning' : 'hint' }] : []} />
    </fieldset>
  )
}
