import type { ReactNode } from 'react'
import type { Control, Setting } from '#shared/schema/setting.ts'
import { triggerDefinitions } from '#shared/triggers/registry.ts'
import { ChoiceControl, type ControlProps, ToggleControl, Typed } from '../controls/controls.tsx'
import { AS_JSON, AS_LINES, AS_NUMBER } from '../controls/value-text.ts'
import { Problems } from '../ui/Field.tsx'
import { AccountField } from './AccountField.tsx'
import type { FormProps, TriggerDraft } from './draft.ts'
import { SecretField } from './SecretField.tsx'

/** The inspector's other controls work on the open workflow. */
const CONTROLS: Partial<Record<Control, (props: ControlProps) => ReactNode>> = {
  line: ({ setting, binding }) => <Typed wording={setting} binding={binding} />,
  file: ({ setting, binding }) => <Typed wording={setting} binding={binding} look="mono" />,
  prose: ({ setting, binding }) => <Typed wording={setting} binding={binding} look="tall" lines />,
  lines: ({ setting, binding }) => <Typed wording={setting} binding={binding} codec={AS_LINES} lines />,
  number: ({ setting, binding }) => <Typed wording={setting} binding={binding} codec={AS_NUMBER} />,
  json: ({ setting, binding }) => <Typed wording={setting} binding={binding} codec={AS_JSON} look="mono" lines />,
  toggle: ToggleControl,
  choice: ChoiceControl,
  pick: AccountField,
}

function KeyControl(props: ControlProps): ReactNode {
  const Draw = props.setting.takesSecrets ? SecretField : CONTROLS[props.setting.control]
  if (!Draw) throw new Error(`A worker’s dialog cannot draw the control "${props.setting.control}".`)
  return <Draw {...props} />
}

function KeyField({ name, setting, draft }: { name: string; setting: Setting; draft: TriggerDraft }): ReactNode {
  const binding = draft.bind(name)
  if (!setting.parts) return <KeyControl setting={setting} path={[name]} binding={binding} />
  return (
    <fieldset className="field stack" aria-label={setting.label}>
      {Object.entries(setting.parts).map(([key, part]) => (
        <KeyControl key={key} setting={part} path={[name, key]} binding={{ ...draft.bind(name, key), problems: [] }} />
      ))}
      <Problems problems={binding.problems} />
      {setting.help && <p className="field-help">{setting.help}</p>}
    </fieldset>
  )
}

/** A field for each key of a kind of trigger, as its definition words them. */
export function KeyFields({ kind, draft }: FormProps): ReactNode {
  return Object.entries(triggerDefinitions[kind].keys).map(([name, setting]) => (
    <KeyField key={name} name={name} setting={setting} draft={draft} />
  ))
}
