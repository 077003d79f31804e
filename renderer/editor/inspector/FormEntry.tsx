import { GripVertical, SlidersHorizontal, Trash2 } from 'lucide-react'
import { type KeyboardEvent, type ReactNode, useState } from 'react'
import { namesIn, withLabel, withMain, withName, withRequired, withType } from '#shared/forms/builder/changes.ts'
import { FIELD_TYPES, OFFERED_TYPES } from '#shared/forms/builder/field-types.ts'
import { nameFrom } from '#shared/forms/builder/names.ts'
import type { ButtonEntry, Entry, FieldEntry, Outline } from '#shared/forms/builder/outline.ts'
import { ChipField } from '../../controls/ChipField.tsx'
import { IconButton } from '../../ui/Button.tsx'
import { Select } from '../../ui/choices.tsx'
import { type EntryProps, FieldDetails, NameField } from './FormEntryDetails.tsx'

interface FormEntryProps extends EntryProps<Entry> {
  outline: Outline
  /** Nothing reads it yet, so its name can follow its label. */
  isNew: boolean
  isOpen: boolean
  onToggle(): void
  onMove(by: number): void
  onDrag(isDragged: boolean): void
  /** Set while an entry that may take its place is dragged. */
  onDrop: (() => void) | undefined
  onRemove(): void
}

const MOVES: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 }

function Label({ form, entry, write, isNew }: EntryProps<FieldEntry | ButtonEntry> & { isNew: boolean }): ReactNode {
  function relabel(label: string): void {
    const others = namesIn(form, entry.kind).difference(new Set([entry.name]))
    const follows = isNew && entry.name === nameFrom(entry.label, others, entry.kind)
    const labelled = withLabel(form, entry, label)
    write(follows ? withName(labelled, entry, nameFrom(label, others, entry.kind)) : labelled, `${entry.kind} label`)
  }
  return (
    <input
      className="input grow"
      aria-label="Label"
      placeholder="Label"
      value={entry.label}
      onChange={({ target }) => relabel(target.value)}
    />
  )
}

function Tick({ label, isOn, onChange }: { label: string; isOn: boolean; onChange(isOn: boolean): void }): ReactNode {
  return (
    <label className="form-entry-tick">
      <input type="checkbox" checked={isOn} onChange={({ target }) => onChange(target.checked)} />
      {label}
    </label>
  )
}

function Head({ path, form, outline, entry, write, isNew }: FormEntryProps): ReactNode {
  if (entry.kind === 'other') return <span className="grow muted one-line">{entry.label}, edited as JSON</span>
  if (entry.kind === 'text') {
    return (
      <div className="grow">
        <ChipField
          path={path}
          aria-label="Words to read"
          placeholder="Words to read"
          lines
          value={entry.label}
          onChange={(text) => write(withLabel(form, entry, text), `${entry.id} text`)}
        />
      </div>
    )
  }
  const label = <Label {...{ path, form, entry, write, isNew }} />
  if (entry.kind === 'button') {
    return (
      <>
        {label}
        <Tick label="Main" isOn={entry.isMain} onChange={(isOn) => write(withMain(form, outline, entry, isOn))} />
      </>
    )
  }
  const types = [...new Set([...OFFERED_TYPES, entry.type])]
  return (
    <>
      {label}
      <Select
        aria-label="Type"
        value={entry.type}
        choices={types.map((value) => ({ value, label: FIELD_TYPES[value].label }))}
        onChange={(type) => write(withType(form, entry, type))}
      />
      <Tick label="Required" isOn={entry.isRequired} onChange={(isOn) => write(withRequired(form, entry, isOn))} />
    </>
  )
}

export function FormEntry(props: FormEntryProps): ReactNode {
  const { path, form, entry, write, isOpen, onToggle, onMove, onDrag, onDrop, onRemove } = props
  const [isOver, setOver] = useState(false)
  const name = entry.kind === 'text' ? 'the words' : entry.label || entry.id
  const hasDetails = entry.kind === 'field' || entry.kind === 'button'
  function moveByKey(event: KeyboardEvent): void {
    const by = MOVES[event.key]
    if (!by) return
    event.preventDefault()
    onMove(by)
  }
  return (
    <li
      className="form-entry"
      aria-label={name}
      data-is-over={(isOver && onDrop !== undefined) || undefined}
      onDragOver={(event) => {
        if (onDrop) event.preventDefault()
        setOver(true)
      }}
      onDragLeave={() => setOver(false)}
      onDrop={() => {
        setOver(false)
        onDrop?.()
      }}
    >
      <div className="row">
        <button
          type="button"
          className="form-grip"
          aria-label={`Move ${name}`}
          aria-keyshortcuts="ArrowUp ArrowDown"
          title="Drag it, or press ↑ or ↓"
          draggable
          onDragStart={({ dataTransfer, currentTarget }) => {
            dataTransfer.setDragImage(currentTarget.closest('li') ?? currentTarget, 12, 18)
            onDrag(true)
          }}
          onDragEnd={() => onDrag(false)}
          onKeyDown={moveByKey}
        >
          <GripVertical />
        </button>
        <Head {...props} />
        <span className="form-entry-tools">
          {hasDetails && (
            <IconButton icon={SlidersHorizontal} label={`More for ${name}`} aria-expanded={isOpen} onClick={onToggle} />
          )}
          <IconButton icon={Trash2} label={`Remove ${name}`} onClick={onRemove} />
        </span>
      </div>
      {isOpen && hasDetails && (
        <div className="stack form-entry-details">
          {entry.kind === 'field' ? (
            <FieldDetails {...{ path, form, entry, write }} />
          ) : (
            <NameField {...{ path, form, entry, write }} />
          )}
        </div>
      )}
    </li>
  )
}
