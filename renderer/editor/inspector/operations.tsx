import { Search } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { textOf } from '#shared/flow/canvas/model.ts'
import { valueAt } from '#shared/forms/pointer.ts'
import { usualValue } from '#shared/openapi/arguments.ts'
import { type Operation, operationKey } from '#shared/openapi/operation.ts'
import { optionsIn, propertiesOf, type Schema, shapeOfSchema, typeTextOf } from '#shared/openapi/schema.ts'
import type { Parameter } from '#shared/schema/parameters.ts'
import { anyOf, type Shape, STRING } from '#shared/schema/shape.ts'
import { operationOf } from '#shared/steps/action.ts'
import { isObject, type Json, type KeyPath, own, toText } from '#shared/value.ts'
import { counted } from '#shared/wording.ts'
import { ActionCount } from '../../connections/ActionCount.tsx'
import { type ChosenAction, findAction } from '../../connections/ActionFinder.tsx'
import { ownProblems, useEntry } from '../../controls/binding.ts'
import { type ControlProps, TypedAt } from '../../controls/controls.tsx'
import { ValueControl } from '../../controls/ValueControl.tsx'
import { AS_ANY } from '../../controls/value-text.ts'
import { edit, useEditor } from '../../core/editor-store.ts'
import { Select } from '../../ui/choices.tsx'
import { Field, Problems } from '../../ui/Field.tsx'
import { ParameterField, ValueAt } from './arguments.tsx'

// An action step's operation, its arguments and its pages.

/** Optional arguments are shown until there are this many fields, and the rest are folded away. */
const MOST_UNFOLDED = 6

/** What was set for one operation says nothing of the next. Undo brings it back. */
const OF_ANOTHER = { arguments: undefined, all_pages: undefined, pages: undefined }

function useOperation(path: KeyPath): Operation | undefined {
  const step = useEntry(path)
  return useEditor(({ info }) => operationOf(step, info))
}

export function OperationControl({ setting, path, binding }: ControlProps): ReactNode {
  const step = useEntry(path)
  const name = textOf(step.connection)
  const entry = useEditor(({ info }) => own(info.operations, operationKey(name, step.operation)))
  const connection = useEditor(({ info }) => own(info.connections, name)?.connection)
  const operation = entry?.operation

  function choose({ connection, id, title }: ChosenAction): void {
    // A title that the person gave stays.
    const isNamed = step.title !== undefined && step.title !== operation?.title
    const isOther = operation !== undefined && (id !== operation.id || connection !== name)
    const changes = { ...(!isNamed && { title }), connection, operation: id, ...(isOther && OF_ANOTHER) }
    edit(Object.entries(changes).map(([key, value]) => ({ type: 'set', path: [...path.slice(0, -1), key], value })))
  }
  return (
    <>
      {entry?.fault && entry.isUnfetched && connection && 'openapi' in connection && (
        <ActionCount name={name} openapi={connection.openapi} />
      )}
      <Field label={setting.label} help={operation?.description} problems={binding.problems}>
        {(labelling) => (
          <button
            {...labelling}
            type="button"
            className="input row action-choice"
            onClick={() => findAction(choose, connection ? name : undefined)}
          >
            <span className="grow">
              <span className={`one-line ${binding.value ? '' : 'muted'}`}>
                {operation?.title ?? (textOf(binding.value) || 'Find one…')}
              </span>
              {operation && !(connection && 'app' in connection) && (
                <small className="one-line">{`${operation.method} ${operation.path}`}</small>
              )}
            </span>
            <Search />
          </button>
        )}
      </Field>
    </>
  )
}

/** Where text will do, what is typed stays text. */
function shapeToType(schema: Schema): Shape {
  const values = optionsIn(schema).flatMap((option) => option.enum ?? [])
  const literals = values.flatMap((value): Shape[] => (typeof value === 'object' ? [] : [{ kind: 'literal', value }]))
  if (literals.length > 0) return { kind: 'union', options: literals }
  const shapes = optionsIn(schema).map(shapeOfSchema)
  return shapes.some(({ kind }) => kind === 'string') ? STRING : anyOf(shapes)
}

function parameterOf(name: string, schema: Schema, isRequired: boolean): Parameter {
  const usual = isRequired ? usualValue(schema) : schema.default
  const otherwise = usual !== undefined && usual !== '' && `Left empty, it is ${toText(usual)}.`
  return {
    name,
    label: schema.title,
    description:
      [
        schema.description
          ?.replace(/[^.!?…]$/, '$&.')
          .replace(/^[a-z]+ /, (word) => word.charAt(0).toUpperCase() + word.slice(1)),
        otherwise,
      ]
        .filter(Boolean)
        .join(' ') || undefined,
    shape: shapeToType(schema),
    optional: !isRequired || usual !== undefined,
    typeText: typeTextOf(schema),
  }
}

/** `within` leads from the arguments to the record that holds it. */
type Slot = { parameter: Parameter; within: KeyPath }

const placeOf = ({ parameter, within }: Slot): KeyPath => [...within, parameter.name]

function OperationFields({ operation, path, binding }: ControlProps & { operation: Operation }): ReactNode {
  const { parameters, body } = operation
  const { value: given = {}, problems } = binding
  const written = valueAt(given, ['body'])
  const fields = body ? propertiesOf(body.schema) : []
  const [wantsWhole, setWhole] = useState(false)
  const isWhole = body !== undefined && (wantsWhole || fields.length === 0 || !isObject(written ?? {}))
  const slots: Slot[] = [
    ...parameters.map((one) => ({ parameter: parameterOf(one.key, one.schema, one.isRequired), within: [] })),
    ...(isWhole ? [] : fields).map(({ name, schema, isRequired }) => ({
      parameter: parameterOf(name, schema, isRequired),
      within: ['body'],
    })),
  ].sort((a, b) => +a.parameter.optional - +b.parameter.optional)
  // A field stays where it is while it is being filled or emptied.
  const [atFirst] = useState(given)
  const isShown = (slot: Slot, index: number): boolean =>
    !slot.parameter.optional ||
    index < MOST_UNFOLDED ||
    slots.length <= MOST_UNFOLDED + 1 ||
    valueAt(atFirst, placeOf(slot)) !== undefined
  const folded = slots.filter((slot, index) => !isShown(slot, index))
  const [isOpen, setOpen] = useState(false)
  const hasProblem = folded.some((slot) =>
    problems.some((problem) => placeOf(slot).every((key, depth) => problem.path[path.length + depth] === key)),
  )

  const keysIn = (record: Json | undefined): string[] => Object.keys(isObject(record) ? record : {})
  const strays = [
    ...keysIn(given).flatMap((key) => (key === 'body' && body ? [] : [[key]])),
    ...(body && !isWhole ? keysIn(written).map((key) => ['body', key]) : []),
  ].filter((place) => !slots.some((slot) => `${placeOf(slot)}` === `${place}`))
  const field = (slot: Slot): ReactNode => (
    <ParameterField key={`${placeOf(slot)}`} parameter={slot.parameter} path={[...path, ...slot.within]} />
  )
  const isPlain = body?.schema.type === 'string'

  return (
    <fieldset className="action-arguments" aria-label="Arguments" hidden={slots.length + strays.length === 0 && !body}>
      <div className="stack">
        {slots.filter(isShown).map(field)}
        {isWhole && (
          <ValueAt
            path={[...path, 'body']}
            setting={{
              label: 'Body',
              help: body.schema.description ?? `It is sent as ${body.mediaType}.`,
              control: isPlain || fields.length > 0 ? 'value' : 'json',
            }}
            isList={body.schema.type === 'array'}
          />
        )}
        {strays.map((place) => (
          <TypedAt
            key={`${place}`}
            path={[...path, ...place]}
            inGroup
            look="mono"
            wording={{ label: `${place.at(-1)}` }}
            codec={AS_ANY}
          />
        ))}
        {folded.length > 0 && (
          <details
            className="disclosure more-arguments"
            open={isOpen || hasProblem}
            onToggle={({ currentTarget }) => setOpen(currentTarget.open)}
          >
            <summary>{counted(folded.length, 'more field')}</summary>
            {(isOpen || hasProblem) && <div className="stack">{folded.map(field)}</div>}
          </details>
        )}
        {fields.length > 0 && isObject(written ?? {}) && (
          <button type="button" className="link-button" onClick={() => setWhole(!wantsWhole)}>
            {wantsWhole ? 'Fill the body in field by field' : 'Give the body as one value'}
          </button>
        )}
        <Problems
          problems={[
            ...ownProblems(problems, path),
            ...(body && !isWhole ? problems.filter((one) => `${one.path}` === `${[...path, 'body']}`) : []),
          ]}
        />
      </div>
    </fieldset>
  )
}

export function OperationArgumentsControl(props: ControlProps): ReactNode {
  const operation = useOperation(props.path)
  const { value } = props.binding
  if (operation && isObject(value ?? {}))
    return <OperationFields key={`${props.path} ${operation.id}`} {...props} operation={operation} />
  return value !== undefined && <ValueControl {...props} setting={{ ...props.setting, control: 'entries' }} />
}

const PAGES = [
  { value: '', label: 'One request' },
  { value: 'true', label: 'All pages, as one list' },
  { value: 'false', label: 'Only the first page' },
]

export function AllPagesControl({ setting, path, binding: { value, problems, set } }: ControlProps): ReactNode {
  const { method, recipe, pages } = useOperation(path) ?? {}
  if (value === undefined && (recipe ? !pages : method !== 'GET')) return null
  return (
    <Field label={setting.label} help={value === undefined && !recipe && setting.help} problems={problems}>
      {(labelling) => (
        <Select
          {...labelling}
          value={recipe ? textOf(value ?? true) : textOf(value)}
          choices={recipe ? PAGES.slice(1) : PAGES}
          onChange={(next) => set(next === '' ? undefined : next === 'true')}
        />
      )}
    </Field>
  )
}
