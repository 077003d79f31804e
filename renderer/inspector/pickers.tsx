import { ArrowUpRight } from 'lucide-react'
import type { ReactNode } from 'react'
import { declaredShape } from '#shared/flow/fields.ts'
import { HOSTED_PROVIDERS } from '#shared/settings.ts'
import { isObject, own } from '#shared/value.ts'
import { useCall } from '../api.ts'
import { textOf } from '../canvas/model.ts'
import { useEditor } from '../editor/store.ts'
import { openWorkflow, showView } from '../shell/navigation.ts'
import { useWorkspace } from '../shell/place.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Select } from '../ui/choices.tsx'
import { Field, Problems } from '../ui/Field.tsx'
import { Notice } from '../ui/Notice.tsx'
import { useBinding } from './binding.ts'
import { type ControlProps, Typed, TypedAt } from './controls.tsx'
import { AS_ANY, AS_TEXT } from './spellings.ts'

// The controls that list what the workspace has.

export function FileControl({ setting, binding }: ControlProps): ReactNode {
  const { data: files = [] } = useCall('workspaces.files', { workspace: useWorkspace() })
  return <Typed wording={setting} binding={binding} look="mono" suggestions={files} />
}

export function ModelControl({ setting, binding }: ControlProps): ReactNode {
  const settings = useCall('settings.read', { workspace: useWorkspace() }, 'settings').data?.settings
  const priced = Object.entries(settings?.providers ?? {}).flatMap(([provider, { prices = {} }]) =>
    Object.keys(prices).map((name) => `${provider}/${name}`),
  )
  const hosted = Object.entries(HOSTED_PROVIDERS).map(([provider, { example }]) => `${provider}/${example}`)
  const suggestions = [
    ...new Set([settings?.model, settings?.helper_model, ...priced, ...hosted].flatMap((model) => model ?? [])),
  ]
  return (
    <>
      <Typed
        wording={{ ...setting, placeholder: settings?.model ?? setting.placeholder }}
        binding={binding}
        look="mono"
        suggestions={suggestions}
      />
      {settings && !settings.model && !binding.value && (
        <Notice tone="warning" action={<Button onClick={() => showView('settings')}>Set a model</Button>}>
          No model is set yet. Paste a provider’s key, or give the address of a local server.
        </Notice>
      )}
    </>
  )
}

export function WorkflowControl({ setting, binding }: ControlProps): ReactNode {
  const { workflows } = useEditor((editor) => editor.facts)
  const self = useEditor(({ file }) => file?.name)
  const name = textOf(binding.value)
  const choices = [
    { value: '', label: 'Choose…' },
    ...Object.keys(workflows).flatMap((value) => (value === self ? [] : [{ value, label: value }])),
  ]
  return (
    <Field label={setting.label} problems={binding.problems}>
      {(labelling) => (
        <div className="row picker">
          <Select
            {...labelling}
            value={name}
            choices={choices}
            onChange={(chosen) => binding.set(chosen || undefined)}
          />
          {own(workflows, name) && (
            <IconButton icon={ArrowUpRight} label={`Open ${name}`} onClick={() => openWorkflow(name)} />
          )}
        </div>
      )}
    </Field>
  )
}

/** A field for each input of the workflow that the step calls. */
export function ArgumentsControl({ path, binding }: ControlProps): ReactNode {
  const called = textOf(useBinding([...path.slice(0, -1), 'workflow']).value)
  const fields = useEditor(({ facts }) => own(facts.workflows, called)?.inputs) ?? []
  const strays = Object.keys(isObject(binding.value) ? binding.value : {}).filter(
    (name) => !fields.some((field) => field.name === name),
  )
  return (
    <>
      {[...fields, ...strays.map((name) => ({ name }))].map((field: (typeof fields)[number]) => (
        <TypedAt
          key={field.name}
          path={[...path, field.name]}
          inGroup
          look="mono"
          wording={{
            label: field.label ?? field.name,
            help: field.description,
            placeholder: textOf(field.default) || field.type,
          }}
          spelling={declaredShape(field).kind === 'string' ? AS_TEXT : AS_ANY}
        />
      ))}
      <Problems problems={binding.problems.filter((problem) => problem.path.length === path.length)} />
    </>
  )
}
