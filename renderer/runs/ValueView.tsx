import { Copy } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { ShownValue } from '#shared/api.ts'
import { isObject, type Json, type JsonObject, own, toText } from '#shared/value.ts'
import { counted } from '#shared/wording.ts'
import { IconButton } from '../ui/Button.tsx'
import { Segments } from '../ui/choices.tsx'
import { Scrolling } from '../ui/Scrolling.tsx'

const MOST_ROWS = 200
const MOST_COLUMNS = 30

function Branch({ name, value, depth }: { name?: string; value: Json; depth: number }): ReactNode {
  const [isOpen, setOpen] = useState(
    depth === 0 || (depth === 1 && Object.keys(value ?? {}).length <= 8 && name !== undefined && !/^\d\d/.test(name)),
  )
  const key = name !== undefined && <span className="tree-key">{name}: </span>
  if (typeof value !== 'object' || value === null) {
    return (
      <div className="tree-leaf">
        {key}
        <span className={typeof value}>{JSON.stringify(value)}</span>
      </div>
    )
  }
  const entries = Object.entries(value)
  return (
    <details open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        {key}
        <span className="muted">{counted(entries.length, Array.isArray(value) ? 'item' : 'key')}</span>
      </summary>
      {isOpen && entries.map(([inner, item]) => <Branch key={inner} name={inner} value={item} depth={depth + 1} />)}
    </details>
  )
}

function Table({ records }: { records: JsonObject[] }): ReactNode {
  const rows = records.slice(0, MOST_ROWS)
  const columns = [...new Set(rows.flatMap(Object.keys))].slice(0, MOST_COLUMNS)
  return (
    <table>
      <thead>
        <tr>
          {columns.map((column) => (
            <th key={column}>{column}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {[...rows.entries()].map(([number, row]) => (
          <tr key={number}>
            {columns.map((column) => (
              <td key={column} className={typeof own(row, column)}>
                {toText(own(row, column) ?? '')}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
      {records.length > MOST_ROWS && <caption>The first {MOST_ROWS} rows</caption>}
    </table>
  )
}

type Look = 'Text' | 'Tree' | 'Table'

/** A value as text, as a tree, or where it is a list of records as a table. */
export function ValueView({
  label,
  value: { text, length, data },
  onCopy,
}: {
  label: string
  value: ShownValue
  onCopy(): void
}): ReactNode {
  const records = Array.isArray(data) ? data.filter(isObject) : []
  // A long list ends in a note of how much was left out.
  const isTable =
    Array.isArray(data) && records.length > 0 && records.length >= data.length - Number(data.length > MOST_ROWS)
  const looks: Look[] = data === null ? ['Text'] : isTable ? ['Text', 'Tree', 'Table'] : ['Text', 'Tree']
  const [chosen, setChosen] = useState<Look>()
  const look = chosen && looks.includes(chosen) ? chosen : (looks.at(-1) ?? 'Text')
  return (
    <section className="field value-view" aria-label={label}>
      <div className="row">
        <h3 className="field-label grow">{label}</h3>
        {looks.length > 1 && (
          <Segments
            label={`Show ${label} as`}
            value={look}
            choices={looks.map((value) => ({ value, label: value }))}
            onChange={setChosen}
          />
        )}
        <IconButton icon={Copy} label={`Copy the ${label.toLowerCase()}`} onClick={onCopy} />
      </div>
      <Scrolling className={`verbatim ${look.toLowerCase()}`}>
        {look === 'Text' && (text || <span className="muted">Empty</span>)}
        {look === 'Tree' && <Branch value={data} depth={0} />}
        {look === 'Table' && <Table records={records} />}
      </Scrolling>
      {look === 'Text' && length > text.length && (
        <p className="field-help">The start of {counted(length, 'character')}. Copy gives them all.</p>
      )}
    </section>
  )
}
