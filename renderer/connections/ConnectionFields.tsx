import { type ReactNode, useState } from 'react'
import type { ConnectionProblem } from '#shared/connections/file.ts'
import type { Setting, Settings } from '#shared/schema/setting.ts'
import { SECRET_PARTS } from '#shared/steps/web.ts'
import { isObject, type Json, type JsonObject, type KeyPath, linesOf, own, toText } from '#shared/value.ts'
import { Select } from '../ui/choices.tsx'
import { Field } from '../ui/Field.tsx'

// The fields of a connection's keys. They edit plain data, where the inspector's edit the open workflow.

interface Codec {
  write(value: Json): string
  read(text: string): Json
  isLines?: true
}

/** A line that lacks the mark has no value, which the service then asks for. */
const pairsCodec = (mark: string): Codec => ({
  isLines: true,
  write: (value) =>
    (Array.isArray(value)
      ? value.filter(isObject).map(({ name, value }) => [name, value])
      : Object.entries(value ?? {})
    )
      .map((pair) => pair.join(mark))
      .join('\n'),
  read: (text) =>
    Object.fromEntries(
      linesOf(text).map((line) => {
        const [name = '', ...rest] = line.split(mark.trim())
        return [name.trim(), rest.join(mark.trim()).trim()]
      }),
    ),
})

const TEXT: Codec = { write: toText, read: (text) => text.trim() }
const CODECS: Partial<Record<Setting['control'], Codec>> = {
  number: { write: toText, read: (text) => (/^\s*\d+\s*$/.test(text) ? Number(text) : text) },
  lines: { write: (value) => [value].flat().join(' '), read: (text) => text.trim().split(/,?\s+/) },
  pairs: pairsCodec(': '),
  json: pairsCodec('='),
}

interface KeyProps {
  setting: Setting
  path: KeyPath
  value: Json | undefined
  problems: ConnectionProblem[]
  onChange(value: Json | undefined): void
}

function TypedKey({ setting: { label, help, placeholder, control }, value, problems, onChange }: KeyProps): ReactNode {
  const codec = CODECS[control] ?? TEXT
  const [text, setText] = useState(value === undefined ? '' : codec.write(value))
  const Input = codec.isLines ? 'textarea' : 'input'
  return (
    <Field label={label} help={help} problems={problems}>
      {(labelling) => (
        <Input
          {...labelling}
          className="input"
          spellCheck={false}
          placeholder={placeholder}
          value={text}
          onChange={({ target }) => {
            setText(target.value)
            onChange(target.value.trim() === '' ? undefined : codec.read(target.value))
          }}
        />
      )}
    </Field>
  )
}

/** The window never has a secret that is kept. An empty field leaves it as it is. */
function SecretKey({ setting: { label }, value, problems, onChange }: KeyProps): ReactNode {
  const [named] = useState(typeof value === 'string' && value.includes('{secrets:') ? value : undefined)
  const help = named
    ? `It is ${named}. Type here to replace it.`
    : 'It goes to the system keychain, and not into the file.'
  return (
    <Field label={label} help={help} problems={problems}>
      {(labelling) => (
        <input
          {...labelling}
          className="input"
          type="password"
          autoComplete="off"
          value={value === named ? '' : toText(value ?? '')}
          onChange={({ target }) => onChange(target.value || named)}
        />
      )}
    </Field>
  )
}

function ChosenKey({
  setting: { label, help, placeholder = 'The usual', choices = [] },
  value,
  problems,
  onChange,
}: KeyProps): ReactNode {
  const offered = [{ value: '', label: placeholder }, ...choices]
  return (
    <Field label={label} help={help} problems={problems}>
      {(labelling) => (
        <Select
          {...labelling}
          value={toText(value ?? '')}
          choices={offered}
          onChange={(next) => onChange(next || undefined)}
        />
      )}
    </Field>
  )
}

/** What a kind of sign-in begins with, and its keys that are seldom needed. */
const BEGINNINGS: Record<string, JsonObject> = { oauth2: { grant: 'code' }, api_key: { in: 'header' } }
const RARE = ['audience', 'device_url', 'redirect_uri', 'parameters']

/** What was typed for one kind is kept while another is looked at, as with the arrow keys. */
function VariantKey({ setting: { label, variants = {} }, path, value, problems, onChange }: KeyProps): ReactNode {
  const given = isObject(value) ? value : {}
  const kind = toText(given.type ?? '')
  const [left] = useState(new Map<string, Json | undefined>())
  const parts = own(variants, kind)?.parts ?? {}
  const choices = [
    { value: '', label: 'Nothing' },
    ...Object.entries(variants).map(([type, { label }]) => ({ value: type, label })),
  ]
  function choose(next: string): void {
    left.set(kind, value)
    onChange(next ? (left.get(next) ?? { type: next, ...BEGINNINGS[next] }) : undefined)
  }
  return (
    <>
      <Field label={label} problems={problems.filter((problem) => !own(parts, `${problem.path[path.length]}`))}>
        {(labelling) => <Select {...labelling} value={kind} choices={choices} onChange={choose} />}
      </Field>
      <ConnectionFields
        key={kind}
        settings={parts}
        first={Object.keys(parts).filter((key) => !RARE.includes(key))}
        folded="More about the sign-in"
        path={path}
        written={given}
        problems={problems}
        onChange={onChange}
      />
    </>
  )
}

function PartsKey({ setting: { parts = {} }, value, ...others }: KeyProps): ReactNode {
  const written = isObject(value) ? value : {}
  return <ConnectionFields settings={parts} first={Object.keys(parts)} folded="" written={written} {...others} />
}

function controlOf(key: string, { variants, parts, choices }: Setting): (props: KeyProps) => ReactNode {
  if (variants) return VariantKey
  if (parts) return PartsKey
  if (choices) return ChosenKey
  return SECRET_PARTS.includes(key) ? SecretKey : TypedKey
}

interface ConnectionFieldsProps {
  settings: Settings
  /** The keys that are not folded away, in their order. */
  first: string[]
  /** The title of the others. */
  folded: string
  path?: KeyPath
  written: JsonObject
  problems: ConnectionProblem[]
  onChange(written: JsonObject): void
}

export function ConnectionFields({
  settings,
  first,
  folded,
  path = [],
  written,
  problems,
  onChange,
}: ConnectionFieldsProps): ReactNode {
  const problemsOf = (key: string): ConnectionProblem[] =>
    problems
      .filter((problem) => problem.path[path.length] === key)
      // The file's key is not the field's label: a database's "name" is not the connection's.
      .map((problem) =>
        problem.isMissing && problem.path.length === path.length + 1
          ? { ...problem, message: 'Fill this in.' }
          : problem,
      )
  function field(key: string): ReactNode {
    const setting = settings[key]
    if (!setting || (written[key] === undefined && setting.shownIf?.(written) === false)) return null
    const Key = controlOf(key, setting)
    function set(value: Json | undefined): void {
      const { [key]: _, ...others } = written
      onChange(value === undefined ? others : { ...written, [key]: value })
    }
    return (
      <Key
        key={key}
        setting={setting}
        path={[...path, key]}
        value={written[key]}
        problems={problemsOf(key)}
        onChange={set}
      />
    )
  }
  const rest = Object.keys(settings).filter((key) => !first.includes(key))
  const [isOpen, setOpen] = useState(rest.some((key) => key !== 'database' && written[key] !== undefined))
  return (
    <>
      {first.map(field)}
      {rest.length > 0 && (
        <details
          className="disclosure connection-more"
          open={isOpen || rest.some((key) => problemsOf(key).length > 0)}
          onToggle={({ currentTarget }) => setOpen(currentTarget.open)}
        >
          <summary>{folded}</summary>
          <div className="stack">{rest.map(field)}</div>
        </details>
      )}
    </>
  )
}
