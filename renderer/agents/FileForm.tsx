import type { ReactNode } from 'react'
import { bodyOf, withBody, withFrontValue } from '#shared/agents/editing.ts'
import { type AgentFileKind, type FileProblem, FRONT_MATTER, splitFrontMatter } from '#shared/agents/files.ts'
import { USUAL_TOOLS } from '#shared/agents/tools.ts'
import { EMPTY_WORKSPACE } from '#shared/flow/check/workspace-info.ts'
import { parseYaml } from '#shared/flow/file/yaml.ts'
import type { Settings } from '#shared/schema/setting.ts'
import { isObject, type Json } from '#shared/value.ts'
import type { Binding } from '../controls/binding.ts'
import { ChoiceControl, type ControlProps, Typed } from '../controls/controls.tsx'
import { AS_NUMBER } from '../controls/value-text.ts'
import { useCall } from '../core/api.ts'
import { useWorkspace } from '../core/location.ts'
import { Checks } from '../editor/inspector/agent-controls.tsx'
import { ModelControl } from '../editor/inspector/pickers.tsx'
import { Field } from '../ui/Field.tsx'
import { toastError } from '../ui/toasts.tsx'
import { FILE_KINDS } from './kinds.ts'

function KeyControl({ names, ...props }: ControlProps & { names: string[] }): ReactNode {
  const { setting, path, binding } = props
  const { control } = setting
  if (control === 'checks') return <Checks {...props} names={names} usual={path[0] === 'tools' ? USUAL_TOOLS : []} />
  if (control === 'model') return <ModelControl {...props} />
  if (control === 'choice') return <ChoiceControl {...props} />
  return <Typed wording={setting} binding={binding} codec={control === 'number' ? AS_NUMBER : undefined} />
}

interface FileFormProps {
  kind: AgentFileKind
  text: string
  problems: FileProblem[]
  onChange(text: string): void
}

export function FileForm({ kind, text, problems, onChange }: FileFormProps): ReactNode {
  const info = useCall('workflows.info', { workspace: useWorkspace() }).data ?? EMPTY_WORKSPACE
  const { data } = parseYaml(splitFrontMatter(text).matter ?? '')
  const given = isObject(data) ? data : {}
  const settings: Settings = FRONT_MATTER[kind]
  const { body } = FILE_KINDS[kind]

  function bind(key: string): Binding {
    function set(value: Json | undefined): void {
      try {
        onChange(withFrontValue(text, [key], value))
      } catch (error) {
        toastError(error)
      }
    }
    const own = problems.filter((problem) => problem.key === key).map(({ message }) => ({ path: [key], message }))
    return { value: given[key], set, problems: own }
  }

  return (
    <>
      <div className="sheet front-matter">
        {Object.entries(settings).map(
          ([key, setting]) =>
            (given[key] !== undefined || setting.shownIf?.(given) !== false) && (
              <div key={key} className="stack" data-key={key}>
                <KeyControl
                  setting={setting}
                  path={[key]}
                  binding={bind(key)}
                  names={setting.options?.(given, info) ?? []}
                />
              </div>
            ),
        )}
      </div>
      {!(kind === 'guardrails' && given.builtin) && (
        <div className="sheet">
          <Field label={body.label} help={body.help}>
            {(labelling) => (
              <textarea
                {...labelling}
                className="input file-body"
                value={bodyOf(text)}
                placeholder={body.placeholder}
                onChange={(event) => onChange(withBody(text, event.target.value))}
              />
            )}
          </Field>
        </div>
      )}
    </>
  )
}
