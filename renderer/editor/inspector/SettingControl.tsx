import { type ReactNode, useState } from 'react'
import { useShallow } from 'zustand/shallow'
import { textOf } from '#shared/flow/canvas/model.ts'
import { isMistake } from '#shared/flow/check/check.ts'
import { valueAt } from '#shared/forms/pointer.ts'
import type { Control, Setting, Settings } from '#shared/schema/setting.ts'
import { apiCall } from '#shared/steps/api-call.ts'
import { isObject, type KeyPath, own } from '#shared/value.ts'
import { ownProblems, useBinding, useEntry } from '../../controls/binding.ts'
import { ConditionControl } from '../../controls/ConditionControl.tsx'
import { ChoiceControl, type ControlProps, RulesControl, ToggleControl, Typed } from '../../controls/controls.tsx'
import { PickedField } from '../../controls/PickedField.tsx'
import { ValueControl } from '../../controls/ValueControl.tsx'
import { AS_LINES, AS_NUMBER } from '../../controls/value-text.ts'
import { useEditor } from '../../core/editor-store.ts'
import { hasFieldDraft } from '../../core/field-drafts.ts'
import { fixOf } from '../../core/fixing.ts'
import { problemsUnder, showInYaml } from '../../core/problems.ts'
import { askForSecret } from '../../secrets/SecretList.tsx'
import { Button } from '../../ui/Button.tsx'
import { Select } from '../../ui/choices.tsx'
import { Field, FixButton, Problems } from '../../ui/Field.tsx'
import { Notice } from '../../ui/Notice.tsx'
import { TakesCurl } from '../canvas/curl.tsx'
import { ChecksControl, GateControl } from './agent-controls.tsx'
import { ArgumentsControl } from './arguments.tsx'
import { ConnectionControl } from './ConnectionControl.tsx'
import { ModuleControl, TypeScriptControl } from './code-controls.tsx'
import { FieldsControl } from './FieldsControl.tsx'
import { FormControl } from './FormControl.tsx'
import { PairsControl } from './lists.tsx'
import { AllPagesControl, OperationArgumentsControl, OperationControl } from './operations.tsx'
import { FileControl, ModelControl, PickControl, WorkflowControl } from './pickers.tsx'
import { ToolArgumentsControl, ToolControl } from './tools.tsx'

function GroupControl({ setting: { label, help, parts = {} }, path, binding }: ControlProps): ReactNode {
  return (
    <fieldset className="field" aria-label={label}>
      <div className="pairs">
        {Object.entries(parts).map(([key, part]) => (
          <SettingControl key={key} setting={part} path={[...path, key]} inGroup />
        ))}
      </div>
      <Problems problems={ownProblems(binding.problems, path)} />
      <p className="field-help">{help}</p>
    </fieldset>
  )
}

/** What was typed for one kind is kept while another is looked at, as with the arrow keys. */
function VariantControl({ setting, path, binding }: ControlProps): ReactNode {
  const { label, help, placeholder = 'Nothing', variants = {} } = setting
  const { value, problems, set } = binding
  const kind = isObject(value) ? textOf(value.type).toLowerCase() : ''
  const [left] = useState(new Map<string, typeof value>())
  const parts = own(variants, kind)?.parts ?? {}
  const choices = [
    { value: '', label: placeholder },
    ...Object.entries(variants).map(([type, variant]) => ({ value: type, label: variant.label })),
  ]
  function choose(next: string): void {
    left.set(kind, value)
    const filled = Object.entries(own(variants, next)?.parts ?? {}).flatMap(([key, { initial }]) =>
      initial ? [[key, initial]] : [],
    )
    set(next ? (left.get(next) ?? { type: next, ...Object.fromEntries(filled) }) : undefined)
  }
  return (
    <>
      <Field
        label={label}
        help={kind && help}
        problems={problems.filter((problem) => !own(parts, `${problem.path[path.length]}`))}
      >
        {(labelling) => <Select {...labelling} value={kind} choices={choices} onChange={choose} />}
      </Field>
      <Controls settings={parts} path={path} />
    </>
  )
}

const CONTROLS: Record<Control, (props: ControlProps) => ReactNode> = {
  line: ({ setting, binding }) => <Typed wording={setting} binding={binding} />,
  prose: ({ setting, binding }) => <Typed wording={setting} binding={binding} look="tall" lines />,
  code: ({ setting, binding }) => <Typed wording={setting} binding={binding} look="mono" lines />,
  number: ({ setting, binding }) => <Typed wording={setting} binding={binding} codec={AS_NUMBER} />,
  json: ValueControl,
  condition: ConditionControl,
  field: PickedField,
  lines: ({ setting, binding }) => <Typed wording={setting} binding={binding} codec={AS_LINES} lines />,
  value: ValueControl,
  variant: VariantControl,
  pairs: PairsControl,
  entries: ValueControl,
  pick: PickControl,
  connection: ConnectionControl,
  checks: ChecksControl,
  gate: GateControl,
  module: ModuleControl,
  typescript: TypeScriptControl,
  tool: ToolControl,
  'tool-arguments': ToolArgumentsControl,
  operation: OperationControl,
  'operation-arguments': OperationArgumentsControl,
  'all-pages': AllPagesControl,
  toggle: ToggleControl,
  choice: ChoiceControl,
  rules: RulesControl,
  group: GroupControl,
  fields: FieldsControl,
  file: FileControl,
  model: ModelControl,
  workflow: WorkflowControl,
  arguments: ArgumentsControl,
  form: FormControl,
  none: () => null,
}

export function SettingControl({
  setting,
  path,
  inGroup,
}: {
  setting: Setting
  path: KeyPath
  inGroup?: boolean
}): ReactNode {
  const Draw = CONTROLS[setting.control]
  const binding = useBinding(path, inGroup)
  const entry = useEntry(path)
  if (binding.value === undefined && setting.shownIf?.(entry) === false) return null
  const missing = new Set(
    (setting.takesSecrets ?? setting.connectsTo) &&
      binding.problems.flatMap(({ cause }) => (cause?.code === 'secret_not_set' ? cause.details.name : [])),
  )
  const control = <Draw setting={setting} path={path} binding={binding} />
  return (
    <>
      {setting === apiCall.settings.url ? <TakesCurl path={path.slice(0, -1)}>{control}</TakesCurl> : control}
      {Array.from(missing, (name) => (
        <Button key={name} onClick={() => askForSecret(name)}>
          Set the secret {name}
        </Button>
      ))}
    </>
  )
}

interface ControlsProps {
  settings: Settings
  /** The place in the file that holds them. */
  path: KeyPath
  only?: readonly string[]
}

export function Controls({ settings, path, only = Object.keys(settings) }: ControlsProps): ReactNode {
  return only.map((key) => settings[key] && <SettingControl key={key} setting={settings[key]} path={[...path, key]} />)
}

/** Rare settings. It starts open if any of them is in use, and a problem in one opens it. */
export function Folded({
  title,
  path,
  only,
  children,
}: Required<Omit<ControlsProps, 'settings'>> & { title: string; children: ReactNode }): ReactNode {
  const isUsed = (key: string): boolean =>
    hasFieldDraft([...path, key]) ||
    (key !== 'id' && valueAt(useEditor.getState().document?.data, [...path, key]) !== undefined)
  const [isOpen, setOpen] = useState(() => only.some(isUsed))
  const hasProblem = useEditor(({ problems }) => only.some((key) => problemsUnder(problems, [...path, key]).length > 0))
  return (
    <details
      className="disclosure folded"
      open={isOpen || hasProblem}
      onToggle={({ currentTarget }) => setOpen(currentTarget.open)}
    >
      <summary>{title}</summary>
      <div className="stack">{children}</div>
    </details>
  )
}

/** The problems at a place that none of its controls shows, such as a key that does not belong. */
export function OtherProblems({ settings, path }: Omit<ControlsProps, 'only'>): ReactNode {
  const settingOf = (key: unknown): Setting | undefined => own(settings, `${key}`)
  const problems = useEditor(
    useShallow((editor) =>
      problemsUnder(editor.problems, path).filter(({ path: found }) => {
        const isInEntry =
          path.length === 0 && typeof found[1] === 'number' && (found[0] === 'nodes' || found[0] === 'edges')
        return !isInEntry && (settingOf(found[path.length])?.control ?? 'none') === 'none'
      }),
    ),
  )
  return problems.filter(isMistake).map((problem) => {
    const action = problem.fix ? (
      <FixButton fix={fixOf(problem)} />
    ) : (
      problem.path[path.length] !== 'nodes' && <Button onClick={() => showInYaml(problem)}>Show in YAML</Button>
    )
    return (
      <Notice key={problem.message} tone={problem.severity} action={action}>
        {problem.message}
      </Notice>
    )
  })
}
