import { Plus, X } from 'lucide-react'
import { type ReactNode, useId, useState } from 'react'
import { textOf } from '#shared/flow/canvas/model.ts'
import { isObject, type Json, type KeyPath } from '#shared/value.ts'
import { ChipField } from '../../controls/ChipField.tsx'
import type { ControlProps } from '../../controls/controls.tsx'
import { useCall } from '../../core/api.ts'
import { useWorkspace } from '../../core/location.ts'
import { Button, IconButton } from '../../ui/Button.tsx'
import { isInvalid, Notes } from '../../ui/Field.tsx'

// Names with texts, such as headers, where a name may come twice.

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
  path: KeyPath
  label: string
  placeholder: string | undefined
  row: Row
  /** As a value names them. */
  secrets: string[] | undefined
  isNew: boolean
  isWrong: boolean
  onChange(row: Row): void
  onRemove(): void
}

function NameAndValue({
  path,
  label,
  placeholder,
  row: [name, value],
  secrets,
  isNew,
  isWrong,
  onChange,
  onRemove,
}: RowProps): ReactNode {
  return (
    <div className="name-and-value">
      <ChipField
        aria-label={`${label}: name`}
        placeholder="Name"
        className="mono"
        autoFocus={isNew}
        path={path}
        value={name}
        onChange={(next) => onChange([next, value])}
      />
      <div className="value-cell">
        <ChipField
          lines
          className="mono"
          aria-label={`${label}: value`}
          aria-invalid={isWrong}
          placeholder={placeholder ?? 'Value'}
          path={path}
          value={textOf(value)}
          preview={value}
          // A plain word must not be completed to a secret that has it in its name.
          suggestions={/^(\{|$)/.test(textOf(value)) ? secrets : undefined}
          onChange={(next) => onChange([name, next])}
        />
      </div>
      <IconButton icon={X} label={`Remove ${name || 'this row'}`} onClick={onRemove} />
    </div>
  )
}

/** A list of `{name, value}`, or a map that stands for one. */
export function PairsControl({ setting, path, binding }: ControlProps): ReactNode {
  const { label, placeholder, help, takesSecrets } = setting
  const secrets = useCall('secrets.list', { workspace: useWorkspace() }, 'workflows').data
  const { value, problems, set } = binding
  const [added, setAdded] = useState<number>()
  const notes = useId()
  const listed = (Array.isArray(value) ? value : [])
    .filter(isObject)
    .map((pair): Row => [textOf(pair.name), pair.value ?? ''])
  const rows = isObject(value) ? Object.entries(value) : listed
  const change = (next: Row[]): void =>
    set(next.length > 0 ? next.map(([name, text]) => ({ name, value: text })) : undefined)
  function add(): void {
    setAdded(rows.length)
    change([...rows, ['', '']])
  }
  return (
    <fieldset className="field" aria-label={label} aria-describedby={notes}>
      <ListHeading label={label} onAdd={add} />
      {[...rows.entries()].map(([index, row]) => (
        <NameAndValue
          key={index}
          path={[...path, index]}
          label={`${label} ${index + 1}`}
          placeholder={placeholder}
          row={row}
          secrets={takesSecrets && secrets?.map(({ name }) => `{secrets:${name}}`)}
          isNew={index === added}
          isWrong={isInvalid(problems.filter((problem) => problem.path[path.length] === index))}
          onChange={(next) => change(rows.with(index, next))}
          onRemove={() => change(rows.toSpliced(index, 1))}
        />
      ))}
      <Notes id={notes} help={help} problems={problems} />
    </fieldset>
  )
}
