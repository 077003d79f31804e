import { ArrowUpRight, Ban, RotateCcw, Zap } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { AGENT_FILE_KINDS } from '#shared/agents/files.ts'
import { actionTool } from '#shared/agents/tools.ts'
import { textOf } from '#shared/flow/canvas/model.ts'
import type { Json } from '#shared/value.ts'
import { type ChosenAction, findAction } from '../../connections/ActionFinder.tsx'
import { useEntry } from '../../controls/binding.ts'
import { type ControlProps, Typed } from '../../controls/controls.tsx'
import { AS_NUMBER } from '../../controls/value-text.ts'
import { useEditor } from '../../core/editor-store.ts'
import { showInStudio } from '../../core/studio-section.ts'
import { CheckMenu } from '../../ui/CheckMenu.tsx'
import { Select } from '../../ui/choices.tsx'
import { Field } from '../../ui/Field.tsx'
import { MenuItem } from '../../ui/Menu.tsx'

function namesIn(value: Json | undefined): string[] {
  return Array.isArray(value)
    ? value.map(textOf)
    : textOf(value)
        .split(',')
        .flatMap((name) => name.trim() || [])
}

interface ChecksProps extends ControlProps {
  names: readonly string[]
  /** What holds while the key is left out. */
  usual?: readonly string[]
}

export function Checks({
  setting,
  path,
  binding: { value, problems, set },
  names,
  usual = [],
}: ChecksProps): ReactNode {
  const isLeftOut = value === undefined || value === null
  const ticked = isLeftOut ? usual : namesIn(value)
  // For tools alone, an empty list means something else than no list.
  const isTools = path.at(-1) === 'tools'
  const kind = path.length > 1 ? AGENT_FILE_KINDS.find((known) => known === path.at(-1)) : undefined
  function addAction({ connection, id }: ChosenAction): void {
    set([...new Set([...ticked, actionTool(connection, id)])])
  }
  return (
    <Field label={setting.label} help={setting.help} problems={problems}>
      {(labelling) => (
        <CheckMenu
          {...labelling}
          names={names}
          ticked={ticked}
          placeholder={isLeftOut ? (setting.placeholder ?? 'The usual ones') : ticked.length > 0 ? undefined : 'None'}
          onChange={(next) => set(next.length > 0 || isTools ? next : undefined)}
        >
          {isTools ? (
            <>
              <MenuItem icon={Zap} onSelect={() => findAction(addAction)}>
                Add a connection’s action…
              </MenuItem>
              <MenuItem icon={Ban} onSelect={() => set([])}>
                No tools
              </MenuItem>
              <MenuItem icon={RotateCcw} onSelect={() => set(undefined)}>
                The usual ones
              </MenuItem>
            </>
          ) : (
            kind && (
              <MenuItem icon={ArrowUpRight} onSelect={() => showInStudio(kind)}>
                {names.length > 0 ? 'Edit' : 'Make'} {kind} in Studio
              </MenuItem>
            )
          )}
        </CheckMenu>
      )}
    </Field>
  )
}

export function ChecksControl(props: ControlProps): ReactNode {
  const info = useEditor((editor) => editor.info)
  const step = useEntry(props.path)
  return <Checks {...props} names={props.setting.options?.(step, info) ?? []} />
}

const GATES = [
  { value: 'off', label: 'Off' },
  { value: 'report', label: 'Only report the confidence' },
  { value: 'ask', label: 'Ask a person below a threshold' },
] as const
const GATE_VALUES = { off: undefined, report: true, ask: 0.8 }

export function GateControl({ setting, binding }: ControlProps): ReactNode {
  const { value, set } = binding
  // The threshold's field stays while its number is being typed afresh.
  const [isTyping, setTyping] = useState(false)
  const isOff = value === undefined || value === null || value === false
  const gate = value === true ? 'report' : isOff && !isTyping ? 'off' : 'ask'
  function choose(next: typeof gate): void {
    setTyping(false)
    set(GATE_VALUES[next])
  }
  return (
    <>
      <Field label={setting.label}>
        {(labelling) => <Select {...labelling} value={gate} choices={GATES} onChange={choose} />}
      </Field>
      {gate === 'ask' && (
        <div onInput={() => setTyping(true)}>
          <Typed wording={{ label: 'Threshold', help: setting.help }} binding={binding} codec={AS_NUMBER} />
        </div>
      )}
    </>
  )
}
