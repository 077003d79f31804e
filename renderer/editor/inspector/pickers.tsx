import { ArrowUpRight } from 'lucide-react'
import type { ReactNode } from 'react'
import { textOf } from '#shared/flow/canvas/model.ts'
import type { Wording } from '#shared/schema/setting.ts'
import { own } from '#shared/value.ts'
import { type Binding, useEntry } from '../../controls/binding.ts'
import { type ControlProps, Typed } from '../../controls/controls.tsx'
import { useCall } from '../../core/api.ts'
import { useEditor } from '../../core/editor-store.ts'
import { useWorkspace } from '../../core/location.ts'
import { openWorkflow, showView } from '../../core/navigation.ts'
import { showInStudio } from '../../core/studio-section.ts'
import { ModelMenu } from '../../settings/ModelMenu.tsx'
import { Button, IconButton } from '../../ui/Button.tsx'
import { Select } from '../../ui/choices.tsx'
import { Field } from '../../ui/Field.tsx'
import { Message } from '../../ui/Message.tsx'
import { Notice } from '../../ui/Notice.tsx'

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
  const suggestions = [...new Set([settings?.model, settings?.helper_model, ...priced].flatMap((model) => model ?? []))]
  return (
    <>
      <Typed
        wording={{ ...setting, placeholder: settings?.model ?? setting.placeholder }}
        binding={binding}
        look="mono"
        suggestions={suggestions}
      />
      {settings?.model && (
        <ModelMenu
          onPick={binding.set}
          trigger={
            <button type="button" className="link-button model-choice">
              Choose from the providers’ lists
            </button>
          }
        />
      )}
      {settings && !settings.model && !binding.value && (
        <Notice tone="warning" action={<Button onClick={() => showView('settings')}>Set a model</Button>}>
          No model is set yet. Paste a provider’s key, or give the address of a local server.
        </Notice>
      )}
    </>
  )
}

interface NameChoiceProps {
  wording: Wording
  binding: Binding
  names: readonly string[]
  help?: ReactNode
  /** Stands after the list. */
  children?: ReactNode
}

export function NameChoice({ wording, binding, names, help, children }: NameChoiceProps): ReactNode {
  const choices = [
    { value: '', label: wording.placeholder ?? 'Choose…' },
    ...names.map((value) => ({ value, label: value })),
  ]
  return (
    <Field label={wording.label} help={help} problems={binding.problems}>
      {(labelling) => (
        <div className="row picker">
          <Select
            {...labelling}
            value={textOf(binding.value)}
            choices={choices}
            onChange={(name) => binding.set(name || undefined)}
          />
          {children}
        </div>
      )}
    </Field>
  )
}

export function WorkflowControl({ setting: { label }, binding }: ControlProps): ReactNode {
  const { workflows } = useEditor((editor) => editor.info)
  const self = useEditor(({ file }) => file?.name)
  const name = textOf(binding.value)
  return (
    <NameChoice wording={{ label }} binding={binding} names={Object.keys(workflows).filter((other) => other !== self)}>
      {own(workflows, name) && (
        <IconButton icon={ArrowUpRight} label={`Open ${name}`} onClick={() => openWorkflow(name)} />
      )}
    </NameChoice>
  )
}

export function PickControl({ setting, path, binding }: ControlProps): ReactNode {
  const info = useEditor((editor) => editor.info)
  const step = useEntry(path)
  const explanation = setting.explain?.(step, info)
  const names = setting.options?.(step, info) ?? []
  const lack = names.length === 0 && setting.lacking?.(step)
  const action = path.at(-1) === 'skill' && <Button onClick={() => showInStudio('skills')}>Make a skill</Button>
  return (
    <>
      <NameChoice
        wording={setting}
        binding={binding}
        names={names}
        help={explanation ? <Message>{explanation}</Message> : setting.help}
      />
      {lack && <Notice action={action}>{lack}</Notice>}
    </>
  )
}
