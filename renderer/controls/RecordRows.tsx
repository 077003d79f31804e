import { Check, CircleOff, type LucideIcon, Plus, Trash2, Variable } from 'lucide-react'
import { type ReactNode, useId, useRef, useState } from 'react'
import { flushSync } from 'react-dom'
import type { DataField } from '#shared/assist/data-fields.ts'
import { fieldWord } from '#shared/conditions/words.ts'
import { unusedName } from '#shared/flow/file/name.ts'
import { type Json, type JsonObject, jsonOf, type KeyPath } from '#shared/value.ts'
import { endUndoGroup } from '../core/editor-store.ts'
import { useFieldDraft } from '../core/field-drafts.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { type FieldProblem, isInvalid, Notes } from '../ui/Field.tsx'
import { Menu, MenuItem } from '../ui/Menu.tsx'
import { CommitInput, useTyping } from '../ui/typing.tsx'
import type { Binding } from './binding.ts'
import { ChipField } from './ChipField.tsx'
import { AS_CELL, AS_TEXT_CELL, type CellType, convertCell, holdsData, isKeptAsText, typeOfCell } from './cells.ts'
import { TYPE_ICONS } from './DataTree.tsx'
import { FieldPicker } from './FieldPicker.tsx'

export type Collection = Json[] | JsonObject

export function isCollection(value: Json | undefined): value is Collection {
  return typeof value === 'object' && value !== null
}

const TYPES: Record<CellType, { label: string; icon: LucideIcon }> = {
  data: { label: 'As it comes', icon: Variable },
  text: { label: 'Text', icon: TYPE_ICONS.text },
  number: { label: 'Number', icon: TYPE_ICONS.number },
  boolean: { label: 'True or false', icon: TYPE_ICONS.boolean },
  null: { label: 'No value', icon: CircleOff },
  record: { label: 'Record', icon: TYPE_ICONS.record },
  list: { label: 'List', icon: TYPE_ICONS.list },
}

/** A text that is JSON would be sent in quotes, which is seldom meant. */
export function jsonAsText(value: Json | undefined, set: (value: Json) => void): FieldProblem[] {
  const parsed = typeof value === 'string' ? jsonOf(value) : null
  if (parsed === null) return []
  const label = `Make it a ${Array.isArray(parsed) ? 'list' : 'record'}`
  return [
    {
      message: 'This is one text, though it looks like JSON.',
      severity: 'hint',
      fix: { label, apply: () => set(parsed) },
    },
  ]
}

interface RowsProps<T> {
  label: string
  path: KeyPath
  value: T
  problems: Binding['problems']
  placeholder?: string
  onChange(value: T): void
}

interface RowProps extends RowsProps<Json> {
  /** Left out in a list. */
  naming?: { taken: readonly string[]; rename(name: string): void }
  onRemove(): void
}

function Row({ label, path, value, problems, placeholder = 'Value', naming, onChange, onRemove }: RowProps): ReactNode {
  const notes = useId()
  const name = `${path.at(-1)}`
  const keptName = useFieldDraft([...path, '$name'])
  const [isText, setText] = useState(false)
  const staysText = typeof value === 'string' && (isText || isKeptAsText(value))
  const codec = staysText ? AS_TEXT_CELL : AS_CELL
  const { text, type } = useTyping(value, codec, (next = '') => onChange(next), useFieldDraft(path))
  const typedName = keptName.text?.trim() ?? name
  const isTaken = typedName !== name && naming?.taken.includes(typedName)
  const own = problems.filter((problem) => `${problem.path}` === `${path}`)
  const kind = typeOfCell(value)

  function convert(next: CellType): void {
    endUndoGroup()
    setText(next === 'text')
    onChange(convertCell(value, text, next))
  }
  function remove(): void {
    keptName.keep(undefined)
    onRemove()
  }

  return (
    <div className={naming ? 'record-row' : 'record-row in-list'}>
      {naming ? (
        <CommitInput
          aria-label={`${label}: name`}
          placeholder="Name"
          title={name}
          value={name}
          kept={keptName}
          aria-invalid={isTaken}
          onFocus={({ target }) => target.select()}
          onCommit={(next) => !isTaken && (next === '' || naming.rename(next))}
        />
      ) : (
        <span className="record-word figures">{Number(name) + 1}</span>
      )}
      {isCollection(value) ? (
        <span className="record-word">{TYPES[kind].label}</span>
      ) : (
        <ChipField
          aria-label={`${label}: value`}
          aria-invalid={isInvalid(own)}
          aria-describedby={notes}
          placeholder={value === null ? TYPES.null.label : placeholder}
          path={path}
          value={text}
          lines
          onChange={(next) => {
            setText(staysText)
            type(next)
          }}
        />
      )}
      <Menu trigger={<IconButton icon={TYPES[kind].icon} label={`${label}: type, ${TYPES[kind].label}`} />}>
        {(Object.keys(TYPES) as CellType[])
          .filter((other) => other !== 'data' || holdsData(value))
          .map((other) => (
            <MenuItem key={other} icon={TYPES[other].icon} onSelect={() => convert(other)}>
              <span className="grow">{TYPES[other].label}</span>
              {other === kind && <Check />}
            </MenuItem>
          ))}
        <MenuItem icon={Trash2} danger onSelect={remove}>
          Remove the row
        </MenuItem>
      </Menu>
      <Notes
        id={notes}
        problems={[
          ...(isTaken ? [{ message: `Another row is named ${typedName}, so this one stays ${name}.` }] : []),
          ...own,
          ...jsonAsText(value, onChange),
        ]}
      />
      {isCollection(value) && (
        <RecordRows label={label} path={path} value={value} problems={problems} onChange={onChange} isInner />
      )}
    </div>
  )
}

/** A record as rows of name and value, or a list as rows of values. Either may hold more of them. */
export function RecordRows(props: RowsProps<Collection> & { isInner?: boolean; children?: ReactNode }): ReactNode {
  const { label, path, value, problems, placeholder, isInner, onChange, children } = props
  const frame = useRef<HTMLDivElement>(null)
  // Rows are known by their places, so what each remembers has to go when they move up.
  const [removals, setRemovals] = useState(0)
  const isList = Array.isArray(value)
  const rows = Object.entries(value)
  const names = rows.map(([name]) => name)
  const set = (next: [string, Json][]): void =>
    onChange(isList ? next.map(([, item]) => item) : Object.fromEntries(next))

  function add(name: string, item: Json): void {
    endUndoGroup()
    set([...rows, [unusedName(name, new Set(names), '_'), item]])
  }
  function addBlank(): void {
    flushSync(() => add('name', ''))
    const last = [...(frame.current?.querySelectorAll(':scope > .record-row') ?? [])].at(-1)
    last?.querySelector<HTMLElement>('input, textarea, [contenteditable]')?.focus()
  }
  function addField({ path: read, expression }: DataField): void {
    add(fieldWord(read), `{{ ${expression} }}`)
  }
  function remove(place: number): void {
    endUndoGroup()
    flushSync(() => {
      set(rows.toSpliced(place, 1))
      setRemovals(removals + 1)
    })
    frame.current?.querySelector<HTMLElement>(':scope > .add-rows button')?.focus()
  }

  return (
    <div ref={frame} className={isInner ? 'record-rows inner' : 'record-rows'}>
      {[...rows.entries()].map(([place, [name, item]]) => (
        <Row
          key={`${removals} ${place}`}
          label={`${label}${isInner ? '.' : ' '}${place + 1}`}
          path={[...path, isList ? place : name]}
          value={item}
          problems={problems}
          placeholder={placeholder}
          naming={isList ? undefined : { taken: names, rename: (next) => set(rows.with(place, [next, item])) }}
          onChange={(next) => set(rows.with(place, [name, next]))}
          onRemove={() => remove(place)}
        />
      ))}
      <div className="add-rows">
        <Button look="quiet" icon={Plus} aria-label={`Add to ${label}`} onClick={addBlank}>
          Add
        </Button>
        <FieldPicker path={path} onPick={addField}>
          <Button look="quiet" icon={Variable} aria-label={`From data, to ${label}`}>
            From data
          </Button>
        </FieldPicker>
        {children}
      </div>
    </div>
  )
}
