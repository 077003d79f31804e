import { Plus, X } from 'lucide-react'
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react'
import { hasTemplate } from '#shared/expr/template.ts'
import { namesIn, relabelled, withHelp, withName, withOpening, withOptions } from '#shared/forms/builder/changes.ts'
import { FIELD_TYPES, type FieldType, hasOptions } from '#shared/forms/builder/field-types.ts'
import { nameFault } from '#shared/forms/builder/names.ts'
import { type ButtonEntry, type FieldEntry, optionLabel } from '#shared/forms/builder/outline.ts'
import { type Form, REJECT } from '#shared/forms/form.ts'
import { readNumber } from '#shared/forms/numbers.ts'
import { type Json, type KeyPath, toText } from '#shared/value.ts'
import { ChipField } from '../../controls/ChipField.tsx'
import { Button, IconButton } from '../../ui/Button.tsx'
import { Segments } from '../../ui/choices.tsx'
import { Field } from '../../ui/Field.tsx'
import { CommitInput, type TextCodec, useTyping } from '../../ui/typing.tsx'
import type { FormBinding } from './form-binding.ts'

export interface EntryProps<T> {
  path: KeyPath
  form: Form
  entry: T
  write: FormBinding['write']
}

function openingCodec(type: FieldType): TextCodec {
  return {
    format(value) {
      if (typeof value === 'boolean') return value ? 'yes' : ''
      return Array.isArray(value) ? value.map(toText).join(', ') : toText(value ?? '')
    },
    parse(text) {
      if (text === '') return FIELD_TYPES[type].blank
      if (hasTemplate(text)) return text
      if (type === 'tick') return /^(y|yes|true)$/i.test(text.trim())
      if (type === 'choices') return text.split(',').flatMap((word) => word.trim() || [])
      return (type === 'number' ? readNumber(text) : undefined) ?? text
    },
  }
}

export function NameField({ form, entry, write }: EntryProps<FieldEntry | ButtonEntry>): ReactNode {
  const [fault, setFault] = useState<string>()
  function rename(name: string): boolean {
    const found = nameFault(name, namesIn(form, entry.kind))
    setFault(found)
    if (!found) write(withName(form, entry, name), undefined, { kind: entry.kind, from: entry.name, to: name })
    return !found
  }
  const ofButton = `Links go by this name. The one named ${REJECT} ends the workflow, unless a link goes by a button.`
  return (
    <Field
      label="Name in the answer"
      help={entry.kind === 'button' ? ofButton : 'Later steps read it by this name.'}
      problems={fault ? [{ message: fault }] : []}
    >
      {(labelling) => (
        <CommitInput
          {...labelling}
          className="mono"
          value={entry.name}
          onCommit={rename}
          onRetype={() => setFault(undefined)}
        />
      )}
    </Field>
  )
}

function OptionList({ options, set }: { options: Json[]; set(options: Json[], typing?: string): void }): ReactNode {
  const [focus, setFocus] = useState<{ index: number }>()
  const list = useRef<HTMLUListElement>(null)
  useEffect(() => {
    if (focus) list.current?.querySelectorAll('input')[focus.index]?.focus()
  }, [focus])
  function change(next: Json[], index: number): void {
    set(next)
    setFocus({ index })
  }
  function addOnEnter({ key, nativeEvent }: KeyboardEvent, index: number): void {
    if (key === 'Enter' && !nativeEvent.isComposing) change(options.toSpliced(index + 1, 0, ''), index + 1)
  }
  return (
    <>
      <ul ref={list} className="form-entry-options">
        {[...options.entries()].map(([index, option]) => (
          <li key={index} className="row">
            <input
              className="input"
              aria-label={`Option ${index + 1}`}
              placeholder={`Option ${index + 1}`}
              value={optionLabel(option)}
              onChange={({ target }) => set(options.with(index, relabelled(option, target.value)), `${index}`)}
              onKeyDown={(event) => addOnEnter(event, index)}
            />
            <IconButton
              icon={X}
              label={`Remove option ${index + 1}`}
              onClick={() => change(options.toSpliced(index, 1), Math.max(index - 1, 0))}
            />
          </li>
        ))}
      </ul>
      <Button look="quiet" icon={Plus} onClick={() => change([...options, ''], options.length)}>
        Add an option
      </Button>
    </>
  )
}

const OPTION_SOURCES = [
  { value: 'list', label: 'Listed' },
  { value: 'data', label: 'From data' },
] as const

function Options({ path, form, entry, write }: EntryProps<FieldEntry>): ReactNode {
  const { options } = entry
  const [isFromData, setFromData] = useState(false)
  const set = (next: Json[] | string, typing?: string): void =>
    write(withOptions(form, entry, next), typing && `${entry.id} option ${typing}`)
  const showsData = typeof options === 'string' || isFromData
  function switchTo(source: 'list' | 'data'): void {
    setFromData(source === 'data')
    if (source === 'list' && typeof options === 'string') set([''])
  }
  return (
    <fieldset className="field" aria-label="Options">
      <div className="row">
        <span className="field-label grow">Options</span>
        <Segments
          label="The options are"
          value={showsData ? 'data' : 'list'}
          choices={OPTION_SOURCES}
          onChange={switchTo}
        />
      </div>
      {showsData ? (
        <ChipField
          path={path}
          aria-label="The list of options"
          placeholder="A list from an earlier step"
          value={typeof options === 'string' ? options : ''}
          onChange={(text) => set(text, 'data')}
        />
      ) : (
        <OptionList options={options} set={set} />
      )}
    </fieldset>
  )
}

export function FieldDetails(props: EntryProps<FieldEntry>): ReactNode {
  const { path, form, entry, write } = props
  const { id, name, type, opening, help, otherChecks } = entry
  const typing = useTyping(opening, openingCodec(type), (value) =>
    write(withOpening(form, name, value), `${id} opening`),
  )
  return (
    <>
      {hasOptions(type) && <Options {...props} />}
      <Field label="Opens with">
        {(labelling) => (
          <ChipField
            {...labelling}
            path={[...path, 'data', name]}
            placeholder={type === 'tick' ? 'No tick. Type yes, or pick data' : 'Nothing. Type a value, or pick data'}
            lines={type === 'longText' || typing.text.includes('\n')}
            value={typing.text}
            onChange={typing.type}
          />
        )}
      </Field>
      <div className="pairs">
        <Field label="Help under it">
          {(labelling) => (
            <input
              {...labelling}
              className="input"
              value={help}
              onChange={({ target }) => write(withHelp(form, entry, target.value), `${id} help`)}
            />
          )}
        </Field>
        <NameField {...props} />
      </div>
      {otherChecks.length > 0 && <p className="field-help">Its JSON also checks: {otherChecks.join(' · ')}</p>}
    </>
  )
}
