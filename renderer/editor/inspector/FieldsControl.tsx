import { Trash2 } from 'lucide-react'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import { textOf } from '#shared/flow/canvas/model.ts'
import type { Edit } from '#shared/flow/edit/edits.ts'
import { unusedName } from '#shared/flow/file/name.ts'
import { FIELD_TYPES } from '#shared/schema/type-text.ts'
import { isObject, type Json, type KeyPath } from '#shared/value.ts'
import { ownProblems, useBinding } from '../../controls/binding.ts'
import { type ControlProps, ToggleControl, Typed, TypedAt } from '../../controls/controls.tsx'
import { AS_ANY, AS_TEXT, commaSeparated } from '../../controls/value-text.ts'
import { edit } from '../../core/editor-store.ts'
import { Button } from '../../ui/Button.tsx'
import { Problems } from '../../ui/Field.tsx'
import type { TextCodec } from '../../ui/typing.tsx'
import { ListHeading } from './lists.tsx'

function codecsFor(type: Json | undefined): Record<'default' | 'options', TextCodec> {
  const kind = textOf(type).toLowerCase() || 'string'
  const item = ['string', 'date', 'list'].includes(kind) ? AS_TEXT : AS_ANY
  return { default: kind === 'list' ? commaSeparated(AS_TEXT) : item, options: commaSeparated(item) }
}

function FieldEditor({ path, isNew, onRemove }: { path: KeyPath; isNew: boolean; onRemove(): void }): ReactNode {
  const { value, problems } = useBinding(path)
  const field = isObject(value) ? value : {}
  const { name, type } = field
  const codecs = codecsFor(type)
  // The default and the options were read by the old type, and are read again by the new.
  function retype(next: Json | undefined): void {
    const reread = (['default', 'options'] as const).map(
      (key): Edit => ({
        type: 'set',
        path: [...path, key],
        value: codecsFor(next)[key].parse(codecs[key].format(field[key])),
      }),
    )
    edit([{ type: 'set', path: [...path, 'type'], value: next }, ...reread], `${path.join('.')}.type`)
  }
  const [isOpen, setOpen] = useState(isNew)
  const entry = useRef<HTMLDetailsElement>(null)
  // What is typed next replaces the name that it was given.
  useEffect(() => {
    const nameInput = isNew ? entry.current?.querySelector('input') : undefined
    nameInput?.focus()
    nameInput?.select()
  }, [isNew])
  // The next field takes this one's place, and its button must not come under the pointer.
  function remove(): void {
    setOpen(false)
    onRemove()
  }
  return (
    <details
      ref={entry}
      className="disclosure boxed"
      open={isOpen}
      onToggle={({ currentTarget }) => setOpen(currentTarget.open)}
    >
      <summary>
        <span className={`mono one-line ${problems.length > 0 ? 'is-error' : ''}`}>{textOf(name) || 'No name'}</span>
        <span className="muted one-line">{textOf(type) || 'string'}</span>
      </summary>
      <div className="pairs">
        <TypedAt path={[...path, 'name']} wording={{ label: 'Name' }} look="mono" />
        <Typed
          binding={{ ...useBinding([...path, 'type']), set: retype }}
          wording={{ label: 'Type', placeholder: 'string' }}
          look="mono"
          suggestions={FIELD_TYPES}
        />
        <TypedAt path={[...path, 'label']} wording={{ label: 'Label' }} />
        <TypedAt path={[...path, 'unit']} wording={{ label: 'Unit' }} />
        <TypedAt path={[...path, 'default']} wording={{ label: 'Default' }} codec={codecs.default} />
        <TypedAt
          path={[...path, 'options']}
          wording={{ label: 'Options', placeholder: 'a, b, c' }}
          codec={codecs.options}
        />
      </div>
      <TypedAt path={[...path, 'description']} wording={{ label: 'What it is' }} lines />
      <ToggleControl setting={{ label: 'Optional' }} binding={useBinding([...path, 'optional'])} />
      <Problems problems={ownProblems(problems, path)} />
      <Button icon={Trash2} onClick={remove}>
        Remove
      </Button>
    </details>
  )
}

export function FieldsControl({ setting, path, binding }: ControlProps): ReactNode {
  const fields = Array.isArray(binding.value) ? binding.value : []
  const [added, setAdded] = useState<number>()
  function add(): void {
    const names = new Set(fields.map((field) => (isObject(field) ? textOf(field.name) : '')))
    setAdded(fields.length)
    binding.set([...fields, { name: unusedName('value', names, '_') }])
  }
  return (
    <fieldset className="field" aria-label={setting.label}>
      <ListHeading label={setting.label} onAdd={add} />
      {[...fields.keys()].map((index) => (
        <FieldEditor
          key={index}
          path={[...path, index]}
          isNew={index === added}
          onRemove={() => binding.set(fields.length > 1 ? fields.toSpliced(index, 1) : undefined)}
        />
      ))}
      <Problems problems={ownProblems(binding.problems, path)} />
      <p className="field-help">{setting.help}</p>
    </fieldset>
  )
}
