import type { ReactNode } from 'react'
import { textOf } from '#shared/flow/canvas/model.ts'
import { parseRule, ruleHelp } from '#shared/permissions/effects.ts'
import type { Setting, Wording } from '#shared/schema/setting.ts'
import { type KeyPath, toText } from '#shared/value.ts'
import { useFieldDraft } from '../core/field-drafts.ts'
import { Select, Switch } from '../ui/choices.tsx'
import { Field } from '../ui/Field.tsx'
import { type TextCodec, useTyping } from '../ui/typing.tsx'
import { WordList } from '../ui/WordList.tsx'
import { type Binding, useBinding } from './binding.ts'
import { ChipField } from './ChipField.tsx'
import { AS_JSON, AS_TEXT } from './value-text.ts'

export interface ControlProps {
  setting: Setting
  path: KeyPath
  binding: Binding
}

interface TypedProps {
  wording: Wording
  binding: Binding
  codec?: TextCodec
  /** `tall` and `mono`. With `lines`, the field takes line breaks. */
  look?: string
  lines?: boolean
  suggestions?: readonly string[]
  aside?: ReactNode
}

export function Typed({
  wording,
  binding,
  codec = AS_TEXT,
  look = '',
  lines,
  suggestions,
  aside,
}: TypedProps): ReactNode {
  const { text, type } = useTyping(binding.value, codec, binding.set, useFieldDraft(binding.path))
  // Beside its field, a problem need not name the file's key.
  const problems = binding.problems.map((problem) => {
    const key = `"${problem.path.at(-1)}" `
    return problem.message.startsWith(key)
      ? { ...problem, message: `This ${problem.message.slice(key.length)}` }
      : problem
  })
  return (
    <Field label={wording.label} help={codec.caution?.(text) ?? wording.help} aside={aside} problems={problems}>
      {(labelling) => (
        <ChipField
          {...labelling}
          path={binding.path ?? []}
          className={look}
          value={text}
          preview={binding.value}
          lines={lines}
          isJson={codec === AS_JSON}
          placeholder={wording.placeholder}
          suggestions={suggestions}
          onChange={type}
        />
      )}
    </Field>
  )
}

/** One key that is typed as text, or with `AS_ANY` as whatever it reads as. */
export function TypedAt({
  path,
  inGroup,
  ...rest
}: Omit<TypedProps, 'binding'> & { path: KeyPath; inGroup?: boolean }): ReactNode {
  return <Typed binding={useBinding(path, inGroup)} {...rest} />
}

export function ToggleControl({
  setting,
  binding,
}: Omit<ControlProps, 'path' | 'setting'> & { setting: Wording }): ReactNode {
  return (
    <Switch
      label={setting.label}
      problems={binding.problems}
      checked={binding.value === true}
      onChange={(isOn) => binding.set(isOn || undefined)}
    />
  )
}

/** A placeholder names what holds when the key is left out. With none, that is the first choice. */
export function ChoiceControl({ setting, binding }: ControlProps): ReactNode {
  const { label, help, placeholder, schema } = setting
  const choices = [...(placeholder ? [{ value: '', label: placeholder, help }] : []), ...(setting.choices ?? [])]
  const usual = choices[0]?.value ?? ''
  const value = String(schema.safeParse(binding.value).data ?? (textOf(binding.value) || usual))
  return (
    <Field
      label={label}
      help={choices.find((choice) => choice.value === value)?.help ?? help}
      problems={binding.problems}
    >
      {(labelling) => (
        <Select
          {...labelling}
          value={value}
          choices={choices}
          onChange={(next) => binding.set(next === usual ? undefined : next)}
        />
      )}
    </Field>
  )
}

export function ruleFault(rule: string): string | undefined {
  return parseRule(rule) ? undefined : `This ${ruleHelp(rule)}`
}

export function RulesControl({ setting: { label, help, placeholder }, binding }: ControlProps): ReactNode {
  const words = Array.isArray(binding.value) ? binding.value.map(toText) : []
  const set = (rules: string[]): void => binding.set(rules.length > 0 ? rules : undefined)
  return (
    <WordList
      label={label}
      help={help}
      placeholder={placeholder}
      words={words}
      problems={binding.problems}
      kept={useFieldDraft(binding.path)}
      faultOf={ruleFault}
      onChange={set}
    />
  )
}
