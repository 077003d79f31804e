import {
  Braces,
  Calendar,
  ChevronRight,
  CircleDashed,
  File,
  Hash,
  List,
  type LucideIcon,
  Play,
  ToggleLeft,
  Type,
} from 'lucide-react'
import { type KeyboardEvent, memo, type ReactNode, useId, useMemo, useState } from 'react'
import { type DataField, type DataType, fieldsAt, fieldsIn, sourcesAt } from '#shared/assist/data-fields.ts'
import type { Site } from '#shared/flow/check/expressions.ts'
import { titleOf } from '#shared/flow/file/workflow.ts'
import type { GraphStep } from '#shared/flow/graph/graph.ts'
import type { KeyPath } from '#shared/value.ts'
import { matching, reveal } from '../ui/Finder.tsx'
import { DRAGGED_FIELD } from './insert-target.ts'
import { useRunValues } from './run-values.ts'
import { useDeferredSite } from './site.ts'
import './data-tree.css'

export const TYPE_ICONS: Record<DataType, LucideIcon> = {
  text: Type,
  number: Hash,
  boolean: ToggleLeft,
  date: Calendar,
  list: List,
  record: Braces,
  file: File,
  unknown: CircleDashed,
}

interface Line {
  key: string
  name: string
  level: number
  field?: DataField
  isOpen?: boolean
  /** Set on the line that runs up to this step. */
  awaits?: GraphStep
}

const MOST_LINES = 200

interface DataTreeProps {
  path: KeyPath
  onPick(field: DataField): void
  /** Runs the workflow as far as a step, whose fields are not known until then. */
  onRunUpTo?(step: GraphStep): void
}

type TreeProps = Omit<DataTreeProps, 'path'> & { place: string; site: Site }

const Tree = memo(function Tree({ place: at, site, onPick, onRunUpTo }: TreeProps): ReactNode {
  const id = useId()
  const sources = useMemo(() => sourcesAt(site), [site])
  const [{ typed, active }, setSearch] = useState({ typed: '', active: 0 })
  const [toggled, setToggled] = useState<Record<string, boolean>>({})

  function linesOf(field: DataField, level: number): Line[] {
    const inner = fieldsIn(site, field)
    const isOpen = inner.length > 0 ? (toggled[field.expression] ?? false) : undefined
    const line = { key: field.expression, name: field.name, level, field, isOpen }
    return [line, ...(isOpen ? inner.flatMap((part) => linesOf(part, level + 1)) : [])]
  }
  const isSearching = typed.trim() !== ''
  const findable = useMemo(
    () =>
      (isSearching ? fieldsAt(site, sources) : []).map((field) => ({
        key: field.expression,
        label: field.label,
        field,
        choose: () => undefined,
      })),
    [isSearching, site, sources],
  )
  const all: Line[] = isSearching
    ? matching(findable, typed).map(({ key, label, field }) => ({ key, name: label, level: 1, field }))
    : sources.flatMap(({ key, label, fields, awaits }, place) => {
        const isOpen = toggled[`${key} `] ?? place < 4
        const head = { key: `${key} `, name: label, level: 1, isOpen }
        if (!isOpen) return [head]
        const run = awaits &&
          onRunUpTo && {
            key: `${key} run`,
            name: `Run up to ${titleOf(awaits.step)} to see its fields`,
            level: 2,
            awaits,
          }
        return [head, ...(run ? [run] : []), ...fields.flatMap((field) => linesOf(field, 2))]
      })
  const lines = all.slice(0, MOST_LINES)
  const toggle = ({ key, isOpen }: Line): void => setToggled({ ...toggled, [key]: !isOpen })
  const choose = (line: Line): void =>
    line.field ? onPick(line.field) : line.awaits ? onRunUpTo?.(line.awaits) : toggle(line)
  const inRun = useRunValues(
    JSON.parse(at),
    lines.flatMap(({ field }) => (field && field.sample === undefined ? [field.path] : [])),
  )

  function onKeyDown(event: KeyboardEvent): void {
    const line = lines[active]
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key]
    if (event.nativeEvent.isComposing || !line) return
    if (move) setSearch({ typed, active: (active + move + lines.length) % lines.length })
    else if (event.key === 'Enter') choose(line)
    else if (event.key === (line.isOpen ? 'ArrowLeft' : 'ArrowRight') && line.isOpen !== undefined) toggle(line)
    else return
    event.preventDefault()
  }

  return (
    <div className="data-tree">
      <input
        className="input"
        role="combobox"
        aria-label="Find a field"
        placeholder="Find a field"
        aria-haspopup="tree"
        aria-expanded={lines.length > 0}
        aria-controls={id}
        aria-activedescendant={lines[active] && `${id}-${active}`}
        data-own-undo
        value={typed}
        onChange={({ target }) => setSearch({ typed: target.value, active: 0 })}
        onKeyDown={onKeyDown}
      />
      <div id={id} role="tree" aria-label="Fields to pick" hidden={lines.length === 0} tabIndex={-1}>
        {lines.map((line, index) => {
          const Icon = line.field ? TYPE_ICONS[line.field.type] : line.awaits && Play
          return (
            <button
              key={line.key}
              id={`${id}-${index}`}
              ref={index === active && index > 0 ? reveal : undefined}
              type="button"
              role="treeitem"
              tabIndex={-1}
              className={`data-line ${line.field ? '' : line.awaits ? 'action' : 'source'}`}
              draggable={line.field !== undefined}
              onDragStart={({ dataTransfer }) => dataTransfer.setData(DRAGGED_FIELD, line.field?.expression ?? '')}
              style={{ paddingLeft: Math.max(0, line.level - 2) * 14 }}
              aria-label={line.field?.label}
              aria-level={line.level}
              aria-expanded={line.isOpen}
              aria-selected={index === active}
              onClick={({ target }) =>
                line.isOpen !== undefined && (target as Element).closest('.twisty') ? toggle(line) : choose(line)
              }
            >
              <span className="twisty">{line.isOpen !== undefined && <ChevronRight />}</span>
              {Icon && <Icon />}
              <span className="data-name one-line">{line.name}</span>
              <span className="grow muted one-line">{line.field && (line.field.sample ?? inRun[line.key])}</span>
            </button>
          )
        })}
      </div>
      {all.length > lines.length && <p className="muted">Search to find the other {all.length - lines.length}.</p>}
      {all.length === 0 && <p className="muted">No field has those words.</p>}
    </div>
  )
})

/** What can be read at a place of the open workflow, under a search field that works it by keyboard. */
export function DataTree({ path, ...rest }: DataTreeProps): ReactNode {
  return <Tree place={JSON.stringify(path)} site={useDeferredSite(path)} {...rest} />
}
