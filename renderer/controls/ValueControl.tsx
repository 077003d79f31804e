import { type ReactNode, useId, useState } from 'react'
import { unfinishedText } from '#shared/flow/file/unfinished.ts'
import { valueAt } from '#shared/forms/pointer.ts'
import { holdsTemplate } from '#shared/schema/parameters.ts'
import type { Setting } from '#shared/schema/setting.ts'
import { type Json, type KeyPath, toText } from '#shared/value.ts'
import { endUndoGroup } from '../core/editor-store.ts'
import { Button } from '../ui/Button.tsx'
import { isInvalid, Notes } from '../ui/Field.tsx'
import type { Binding } from './binding.ts'
import { Typed } from './controls.tsx'
import { type Collection, isCollection, jsonAsText, RecordRows } from './RecordRows.tsx'
import { ValuePreview } from './ValuePreview.tsx'
import { Views } from './Views.tsx'
import { AS_ANY, AS_JSON, AS_TEXT } from './value-text.ts'

const VIEWS = [
  { value: 'text', label: 'Text' },
  { value: 'rows', label: 'Rows' },
  { value: 'json', label: 'JSON' },
] as const
type View = (typeof VIEWS)[number]['value']

interface ValueProps {
  /** `entries` takes only a record, and `json` mostly one. */
  setting: Pick<Setting, 'label' | 'help' | 'placeholder' | 'control' | 'perItem' | 'required'>
  path: KeyPath
  binding: Binding
  /** Its rows begin as a list. */
  isList?: boolean
}

function ValueRows({
  setting,
  path,
  binding,
  isList: startsAsList = false,
  aside,
}: ValueProps & { aside: ReactNode }): ReactNode {
  const { label, help, control, placeholder } = setting
  const { value, problems, set } = binding
  const id = useId()
  const [isList, setList] = useState(startsAsList)
  const rows = isCollection(value) ? value : isList ? [] : {}
  const isEmpty = (given: Collection): boolean => Object.keys(given).length === 0
  const hasRow = ({ path: found }: { path: KeyPath }): boolean =>
    found.length > path.length && valueAt(value, found.slice(path.length)) !== undefined

  function change(next: Collection): void {
    setList(Array.isArray(next))
    set(isEmpty(next) && !setting.required ? undefined : next)
  }

  return (
    <fieldset className="field" aria-label={label} aria-describedby={`${id}-notes`}>
      <div className="row">
        <span className="field-label grow">{label}</span>
        {aside}
      </div>
      <RecordRows
        label={label}
        path={path}
        value={rows}
        problems={problems}
        placeholder={control === 'entries' ? placeholder : undefined}
        onChange={change}
      >
        {control !== 'entries' && isEmpty(rows) && (
          <Button look="quiet" onClick={() => change(Array.isArray(rows) ? {} : [])}>
            {Array.isArray(rows) ? 'With names' : 'As a list'}
          </Button>
        )}
      </RecordRows>
      {holdsTemplate(rows) && (
        <ValuePreview id={`${id}-now`} path={path} value={rows} evaluation="typed" hidesFault={isInvalid(problems)} />
      )}
      <Notes id={`${id}-notes`} help={help} problems={problems.filter((problem) => !hasRow(problem))} />
    </fieldset>
  )
}

function viewOf(value: Json | undefined, chosen: View | undefined, { control, perItem }: ValueProps['setting']): View {
  if (value === undefined) return chosen ?? (perItem || control !== 'value' ? 'rows' : 'text')
  if (typeof value === 'string') return chosen === 'json' || control === 'entries' ? 'json' : 'text'
  return isCollection(value) && unfinishedText(value) === undefined && chosen !== 'json' ? 'rows' : 'json'
}

/** What is no record becomes the first row of one, so nothing that was typed is lost. */
function converted(value: Json, view: View): Json | undefined {
  const text = unfinishedText(value) ?? toText(value)
  if (view === 'text') return text
  const parsed = typeof value === 'string' ? AS_ANY.parse(value) : value
  if (view === 'json' || parsed === undefined) return parsed
  if (unfinishedText(value) !== undefined) return { name: text }
  return isCollection(parsed) ? parsed : { name: value }
}

/** Any value: a text, rows of names and values, or JSON. */
export function ValueControl(props: ValueProps): ReactNode {
  const { setting, binding } = props
  const { value, set } = binding
  const [chosen, choose] = useState<View>()
  const view = viewOf(value, chosen, setting)

  function switchTo(next: View): void {
    choose(next)
    endUndoGroup()
    if (value !== undefined) set(converted(value, next))
  }
  function setInView(next: Json | undefined): void {
    choose(view)
    set(next)
  }
  const inView = { ...binding, set: setInView }
  const hints =
    setting.control === 'json' && view === 'text'
      ? jsonAsText(value, set).map((hint) => ({ ...hint, path: props.path }))
      : []
  const placeholder =
    view === 'json'
      ? `{"name": "{{ ${setting.perItem ? 'item.name' : 'input'} }}"}`
      : setting.control === 'value'
        ? setting.placeholder
        : undefined

  return (
    <Views
      label={setting.label}
      view={view}
      choices={VIEWS.slice(setting.control === 'entries' ? 1 : 0)}
      onChange={switchTo}
    >
      {(aside) =>
        view === 'rows' ? (
          <ValueRows {...props} binding={inView} aside={aside} />
        ) : (
          <Typed
            key={view}
            wording={{ ...setting, placeholder }}
            binding={{ ...inView, problems: [...binding.problems, ...hints] }}
            codec={view === 'json' ? AS_JSON : AS_TEXT}
            look={`${view === 'json' ? 'mono' : ''} ${setting.required ? 'tall' : ''}`}
            lines
            aside={aside}
          />
        )
      }
    </Views>
  )
}
