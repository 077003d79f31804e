import { Plus, X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { textOf } from '#shared/flow/model.ts'
import { unusedName } from '#shared/flow/name.ts'
import { isObject, type Json } from '#shared/value.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Problems } from '../ui/Field.tsx'
import { toast } from '../ui/toasts.tsx'
import { CommitInput, type Spelling, useTyping } from '../ui/typing.tsx'
import type { ControlProps } from './controls.tsx'
import { AS_ANY, AS_TEXT } from './spellings.ts'

// The controls for names with values.

type Row = [name: string, value: Json]

function ValueCell({
  value,
  spelling,
  onChange,
  ...rest
}: {
  value: Json
  spelling: Spelling
  onChange(value: Json): void
  'aria-label': string
  placeholder?: string
}): ReactNode {
  const { text, type } = useTyping(value === '' ? undefined : value, spelling, (next) => onChange(next ?? ''))
  return <textarea className="input mono" value={text} onChange={(event) => type(event.target.value)} {...rest} />
}

interface RowsProps extends Omit<ControlProps, 'path'> {
  rows: Row[]
  spelling: Spelling
  /** Names are keys of a map, so a half-typed one could take another's place. */
  areNamesKeys?: boolean
  onChange(rows: Row[]): void
}

function Rows({
  setting: { label, placeholder },
  binding,
  rows,
  spelling,
  areNamesKeys,
  onChange,
}: RowsProps): ReactNode {
  const [added, setAdded] = useState<number>()
  const names = new Set(rows.map(([name]) => name))
  function add(): void {
    setAdded(rows.length)
    onChange([...rows, [areNamesKeys ? unusedName('name', names, '_') : '', '']])
  }
  return (
    <fieldset className="field" aria-label={label}>
      <div className="row">
        <span className="field-label grow">{label}</span>
        <Button look="quiet" icon={Plus} aria-label={`Add to ${label}`} onClick={add}>
          Add
        </Button>
      </div>
      {[...rows.entries()].map(([index, [name, value]]) => {
        const rename = (next: string): void => onChange(rows.with(index, [next, value]))
        function renameKey(next: string): void {
          if (names.has(next)) toast({ message: `Another row is named ${next}, so this one stays ${name}.` })
          else if (next !== '') rename(next)
        }
        const nameProps = {
          'aria-label': `${label} ${index + 1}: name`,
          placeholder: 'Name',
          value: name,
          autoFocus: index === added,
        }
        return (
          <div key={index} className="name-and-value">
            {areNamesKeys ? (
              <CommitInput
                {...nameProps}
                className="mono"
                onFocus={({ target }) => target.select()}
                onCommit={renameKey}
              />
            ) : (
              <input {...nameProps} className="input mono" onChange={(event) => rename(event.target.value)} />
            )}
            <ValueCell
              aria-label={`${label} ${index + 1}: value`}
              placeholder={placeholder ?? 'Value'}
              value={value}
              spelling={spelling}
              onChange={(next) => onChange(rows.with(index, [name, next]))}
            />
            <IconButton
              icon={X}
              label={`Remove ${name || 'this row'}`}
              onClick={() => onChange(rows.toSpliced(index, 1))}
            />
          </div>
        )
      })}
      <Problems problems={binding.problems} />
    </fieldset>
  )
}

/** A list of `{name, value}`, or a map that stands for one. */
export function PairsControl({ setting, binding }: ControlProps): ReactNode {
  const { value, set } = binding
  const listed = (Array.isArray(value) ? value : [])
    .filter(isObject)
    .map((pair): Row => [textOf(pair.name), pair.value ?? ''])
  const change = (rows: Row[]): void =>
    set(rows.length > 0 ? rows.map(([name, text]) => ({ name, value: text })) : undefined)
  return (
    <Rows
      setting={setting}
      binding={binding}
      rows={isObject(value) ? Object.entries(value) : listed}
      spelling={AS_TEXT}
      onChange={change}
    />
  )
}

export function EntriesControl({ setting, binding }: ControlProps): ReactNode {
  const { value, set } = binding
  const change = (rows: Row[]): void => set(rows.length > 0 ? Object.fromEntries(rows) : undefined)
  return (
    <Rows
      setting={setting}
      binding={binding}
      rows={isObject(value) ? Object.entries(value) : []}
      spelling={AS_ANY}
      areNamesKeys
      onChange={change}
    />
  )
}
