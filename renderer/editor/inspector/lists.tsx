import { Plus, X } from 'lucide-react'
import { type ReactNode, useId, useState } from 'react'
import { textOf } from '#shared/flow/canvas/model.ts'
import { unusedName } from '#shared/flow/file/name.ts'
import { isObject, type Json, type KeyPath } from '#shared/value.ts'
import { ChipField } from '../../controls/ChipField.tsx'
import type { ControlProps } from '../../controls/controls.tsx'
import { AS_ANY, AS_TEXT } from '../../controls/value-text.ts'
import { useFieldDraft } from '../../core/field-drafts.ts'
import { Button, IconButton } from '../../ui/Button.tsx'
import { isInvalid, Notes, Problems } from '../../ui/Field.tsx'
import { CommitInput, type TextCodec, useTyping } from '../../ui/typing.tsx'

// The controls for names with values.

export function ListHeading({ label, onAdd }: { label: string; onAdd(): void }): ReactNode {
  return (
    <div className="row">
      <span className="field-label grow">{label}</span>
      <Button look="quiet" icon={Plus} aria-label={`Add to ${label}`} onClick={onAdd}>
        Add
      </Button>
    </div>
  )
}

type Row = [name: string, value: Json]

interface RowProps {
  /** Of the setting. */
  path: KeyPath
  label: string
  placeholder: string | undefined
  row: Row
  index: number
  codec: TextCodec
  isNew: boolean
  isWrong: boolean
  /** Set where names are keys of a map, so that a half-typed one could take another's place. */
  keys: ReadonlySet<string> | undefined
  onChange(row: Row): void
  onRemove(): void
}

function NameAndValue(props: RowProps): ReactNode {
  const { path, label, placeholder, row, index, codec, isNew, isWrong, keys, onChange, onRemove } = props
  const [name, value] = row
  const place = [...path, keys ? name : index]
  const keptName = useFieldDraft([...place, 'name'])
  const { text, type } = useTyping(
    value === '' ? undefined : value,
    codec,
    (next) => onChange([name, next === undefined ? '' : next]),
    useFieldDraft(place),
  )
  const typedName = keptName.text?.trim() ?? name
  const isTaken = typedName !== name && keys?.has(typedName)
  const nameProps = { 'aria-label': `${label} ${index + 1}: name`, placeholder: 'Name', value: name, autoFocus: isNew }
  function remove(): void {
    keptName.keep(undefined)
    onRemove()
  }
  return (
    <div className="name-and-value">
      {keys ? (
        <CommitInput
          {...nameProps}
          className="mono"
          kept={keptName}
          aria-invalid={isTaken}
          onFocus={({ target }) => target.select()}
          onCommit={(next) => !isTaken && (next === '' || onChange([next, value]))}
        />
      ) : (
        <ChipField {...nameProps} className="mono" path={place} onChange={(next) => onChange([next, value])} />
      )}
      <div className="value-cell">
        {isTaken && (
          <Problems problems={[{ message: `Another row is named ${typedName}, so this one stays ${name}.` }]} />
        )}
        <ChipField
          lines
          className="mono"
          aria-label={`${label} ${index + 1}: value`}
          aria-invalid={isWrong}
          placeholder={placeholder ?? 'Value'}
          path={place}
          value={text}
          preview={value}
          onChange={type}
        />
      </div>
      <IconButton icon={X} label={`Remove ${name || 'this row'}`} onClick={remove} />
    </div>
  )
}

interface RowsProps extends ControlProps {
  rows: Row[]
  codec: TextCodec
  areNamesKeys?: boolean
  onChange(rows: Row[]): void
}

function Rows({
  setting: { label, placeholder, help },
  path,
  binding,
  rows,
  codec,
  areNamesKeys,
  onChange,
}: RowsProps): ReactNode {
  const [added, setAdded] = useState<number>()
  const notes = useId()
  const names = new Set(rows.map(([name]) => name))
  function add(): void {
    setAdded(rows.length)
    onChange([...rows, [areNamesKeys ? unusedName('name', names, '_') : '', '']])
  }
  return (
    <fieldset className="field" aria-label={label} aria-describedby={notes}>
      <ListHeading label={label} onAdd={add} />
      {[...rows.entries()].map(([index, row]) => (
        <NameAndValue
          key={index}
          path={path}
          label={label}
          placeholder={placeholder}
          row={row}
          index={index}
          codec={codec}
          isNew={index === added}
          isWrong={isInvalid(
            binding.problems.filter((problem) => problem.path[path.length] === (areNamesKeys ? row[0] : index)),
          )}
          keys={areNamesKeys ? names : undefined}
          onChange={(next) => onChange(rows.with(index, next))}
          onRemove={() => onChange(rows.toSpliced(index, 1))}
        />
      ))}
      <Notes id={notes} help={help} problems={binding.problems} />
    </fieldset>
  )
}

/** A list of `{name, value}`, or a map that stands for one. */
export function PairsControl({ setting, path, binding }: ControlProps): ReactNode {
  const { value, set } = binding
  const listed = (Array.isArray(value) ? value : [])
    .filter(isObject)
    .map((pair): Row => [textOf(pair.name), pair.value ?? ''])
  const change = (rows: Row[]): void =>
    set(rows.length > 0 ? rows.map(([name, text]) => ({ name, value: text })) : undefined)
  return (
    <Rows
      setting={setting}
      path={path}
      binding={binding}
      rows={isObject(value) ? Object.entries(value) : listed}
      codec={AS_TEXT}
      onChange={change}
    />
  )
}

export function EntriesControl({ setting, path, binding }: ControlProps): ReactNode {
  const { value, set } = binding
  const change = (rows: Row[]): void => set(rows.length > 0 ? Object.fromEntries(rows) : undefined)
  return (
    <Rows
      setting={setting}
      path={path}
      binding={binding}
      rows={isObject(value) ? Object.entries(value) : []}
      codec={AS_ANY}
      areNamesKeys
      onChange={change}
    />
  )
}
