import { Copy } from 'lucide-react'
import { type ReactNode, useMemo, useState } from 'react'
import type { ShownValue } from '#shared/api.ts'
import { filesOfValue, isOnlyFiles } from '#shared/files/record.ts'
import { isObject, type Json } from '#shared/value.ts'
import { counted } from '#shared/wording.ts'
import { Citations } from '../files/Citations.tsx'
import { FileList } from '../files/FileList.tsx'
import { IconButton } from '../ui/Button.tsx'
import { Segments } from '../ui/choices.tsx'
import { MOST_ROWS, RecordTable } from '../ui/RecordTable.tsx'
import { Scrolling } from '../ui/Scrolling.tsx'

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

type Look = 'Text' | 'Tree' | 'Table' | 'Files'

/** A value as text, as a tree, or where it is a list of records as a table. Its files follow it. */
export function ValueView({
  label,
  run,
  value: { text, length, data },
  onCopy,
}: {
  label: string
  run: string
  value: ShownValue
  onCopy(): void
}): ReactNode {
  const records = Array.isArray(data) ? data.filter(isObject) : []
  // A long list ends in a note of how much was left out.
  const isTable =
    Array.isArray(data) && records.length > 0 && records.length >= data.length - Number(data.length > MOST_ROWS)
  const looks: Look[] = data === null ? ['Text'] : isTable ? ['Text', 'Tree', 'Table'] : ['Text', 'Tree']
  const files = useMemo(() => filesOfValue({ text, data }), [text, data])
  if (isOnlyFiles(text)) looks.splice(2, 1, 'Files')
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
      {look !== 'Files' && (
        <Scrolling className={`verbatim ${look.toLowerCase()}`}>
          {look === 'Text' && (text || <span className="muted">Empty</span>)}
          {look === 'Tree' && <Branch value={data} depth={0} />}
          {look === 'Table' && <RecordTable records={records} />}
        </Scrolling>
      )}
      <Citations run={run} text={text} />
      <FileList files={files} run={run} isFolded={look !== 'Files'} />
      {look === 'Text' && length > text.length && (
        <p className="field-help">The start of {counted(length, 'character')}. Copy gives them all.</p>
      )}
    </section>
  )
}
