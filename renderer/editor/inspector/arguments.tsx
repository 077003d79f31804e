import type { ComponentProps, ReactNode } from 'react'
import type { Parameter } from '#shared/schema/parameters.ts'
import { couldFit, NUMBER, optionsOf, type Shape, STRING } from '#shared/schema/shape.ts'
import { isObject, type KeyPath, toText } from '#shared/value.ts'
import { excerpt } from '#shared/wording.ts'
import { ownProblems, useBinding, useEntry } from '../../controls/binding.ts'
import { type ControlProps, TypedAt } from '../../controls/controls.tsx'
import { ValueControl } from '../../controls/ValueControl.tsx'
import { AS_ANY, AS_TEXT } from '../../controls/value-text.ts'
import { useEditor } from '../../core/editor-store.ts'
import { Problems } from '../../ui/Field.tsx'

/** They are only suggested, since any argument may be a template. */
function fixedValues(shape: Shape): string[] {
  if (shape.kind === 'union') return shape.options.flatMap(fixedValues)
  if (shape.kind === 'literal') return shape.value === null ? [] : [toText(shape.value)]
  return shape.kind === 'boolean' ? ['true', 'false'] : []
}

export function ValueAt(props: Omit<ComponentProps<typeof ValueControl>, 'binding'>): ReactNode {
  return <ValueControl {...props} binding={useBinding(props.path, true)} />
}

/** `path` is the place of the record that holds it. */
export function ParameterField({ parameter, path }: { parameter: Parameter; path: KeyPath }): ReactNode {
  const { name, label = name, description, shape, typeText, optional } = parameter
  const suggestions = fixedValues(shape)
  const holder = optionsOf(shape).find(({ kind }) => kind === 'list' || kind === 'record')
  if (holder && !couldFit(shape, STRING)) {
    const help = [description, `Its type is ${typeText}${optional ? ', and it is optional' : ''}.`]
      .filter(Boolean)
      .join(' ')
    return <ValueAt path={[...path, name]} setting={{ label, help, control: 'json' }} isList={holder.kind === 'list'} />
  }
  return (
    <TypedAt
      path={[...path, name]}
      inGroup
      look="mono"
      lines={suggestions.length === 0}
      wording={{
        label,
        help: description,
        // While it is empty, a problem stands in the place of its help.
        placeholder: suggestions.join(' | ') || (optional ? '' : excerpt(description ?? '', 32)),
      }}
      aside={<span className="field-help one-line type-note">{optional ? `${typeText}, optional` : typeText}</span>}
      suggestions={suggestions.length > 0 ? suggestions : undefined}
      codec={couldFit(shape, STRING) && !couldFit(shape, NUMBER) ? AS_TEXT : AS_ANY}
    />
  )
}

/** A field for each parameter, and for each argument in the file that is none. */
export function ParameterFields({
  parameters,
  path,
  binding,
}: Omit<ControlProps, 'setting'> & { parameters: readonly Parameter[] }): ReactNode {
  const strays = Object.keys(isObject(binding.value) ? binding.value : {}).filter(
    (key) => !parameters.some(({ name }) => name === key),
  )
  return (
    <>
      {parameters.map((parameter) => (
        <ParameterField key={parameter.name} parameter={parameter} path={path} />
      ))}
      {strays.map((name) => (
        <TypedAt key={name} path={[...path, name]} inGroup look="mono" wording={{ label: name }} codec={AS_ANY} />
      ))}
      <Problems problems={ownProblems(binding.problems, path)} />
    </>
  )
}

export function ArgumentsControl({ setting, path, binding }: ControlProps): ReactNode {
  const info = useEditor((editor) => editor.info)
  const step = useEntry(path)
  return <ParameterFields parameters={setting.parameters?.(step, info) ?? []} path={path} binding={binding} />
}
