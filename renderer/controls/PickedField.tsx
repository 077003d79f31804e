import { type ReactNode, useState } from 'react'
import { type DataField, fieldsAt, titlesAt } from '#shared/assist/data-fields.ts'
import { readChip } from '#shared/expr/chips.ts'
import { expressionPart } from '#shared/expr/labels.ts'
import { spell } from '#shared/expr/reads.ts'
import { textOf } from '#shared/flow/canvas/model.ts'
import { endUndoGroup } from '../core/editor-store.ts'
import { Select } from '../ui/choices.tsx'
import { Field } from '../ui/Field.tsx'
import type { Binding } from './binding.ts'
import { type ControlProps, Typed } from './controls.tsx'
import { useDeferredSite } from './site.ts'
import { Views } from './Views.tsx'

const VIEWS = [
  { value: 'field', label: 'Field' },
  { value: 'expression', label: 'Expression' },
] as const

function suits({ path, type: fieldType }: DataField, isPerItem: boolean): boolean {
  if (path.some((key) => typeof key === 'number')) return false
  return isPerItem
    ? path[0] === 'item' && !['list', 'record', 'file'].includes(fieldType)
    : fieldType === 'list' || fieldType === 'unknown'
}

function FieldChoice({ setting, path, binding, aside }: ControlProps & { aside: ReactNode }): ReactNode {
  const site = useDeferredSite(path)
  const source = textOf(binding.value).trim()
  const choices = fieldsAt(site)
    .filter((field) => suits(field, setting.perItem === true))
    .map(({ expression, label }) => ({ value: expression, label }))
  const unlisted =
    source && !choices.some(({ value }) => value === source)
      ? [{ value: source, label: expressionPart(source, titlesAt(site)).label }]
      : []
  function choose(next: string): void {
    endUndoGroup()
    binding.set(next || undefined)
  }
  const lacking =
    choices.length === 0 &&
    `No ${setting.perItem ? 'field' : 'list'} is known here yet. Link a step that gives one, and run it once.`
  return (
    <Field label={setting.label} help={lacking || setting.help} aside={aside} problems={binding.problems}>
      {(labelling) => (
        <Select
          {...labelling}
          value={source}
          choices={[{ value: '', label: setting.placeholder ?? 'None' }, ...unlisted, ...choices]}
          onChange={choose}
        />
      )}
    </Field>
  )
}

/** A bare expression that mostly names one list, or one field of each item. */
export function PickedField(props: ControlProps): ReactNode {
  const { setting, binding } = props
  const [chosen, choose] = useState<'field' | 'expression'>()
  const source = textOf(binding.value).trim()
  const chip = readChip(source)
  const isPlain = source === '' || (chip !== undefined && spell(chip.path) === source)
  const view = chosen ?? (isPlain ? 'field' : 'expression')
  const typing: Binding = {
    ...binding,
    set(value) {
      choose('expression')
      binding.set(value)
    },
  }
  return (
    <Views label={setting.label} view={view} choices={VIEWS} onChange={(next) => choose(next)}>
      {(aside) =>
        view === 'field' ? (
          <FieldChoice {...props} aside={aside} />
        ) : (
          <Typed wording={setting} binding={typing} look="mono" lines aside={aside} />
        )
      }
    </Views>
  )
}
