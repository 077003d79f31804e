import { Pencil, Plus, Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { readTriggerFile } from '#shared/triggers/file.ts'
import { TRIGGER_KINDS, triggerDefinitions } from '#shared/triggers/registry.ts'
import { excerpt } from '#shared/wording.ts'
import { useEditor } from '../core/editor-store.ts'
import { showInStudio } from '../core/studio-section.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Switch } from '../ui/choices.tsx'
import { Menu, MenuItem } from '../ui/Menu.tsx'
import { type ListedTrigger, removeTrigger, switchTrigger, useLookingAgain } from './actions.ts'
import { NextTimes } from './NextTimes.tsx'
import { addOwnTrigger, changeOwnTrigger } from './own-triggers.tsx'
import { TriggerProblems } from './TriggerCard.tsx'
import { TRIGGER_ICONS } from './TriggerTile.tsx'
import './triggers.css'

function Entry({ trigger, onChange }: { trigger: ListedTrigger; onChange(): void }): ReactNode {
  const { name, when, enabled, text } = trigger
  const { source, input } = readTriggerFile(text ?? '')
  return (
    <li className="schedule" aria-label={name}>
      <Switch label={when || name} checked={enabled} onChange={(on) => switchTrigger(name, on)} />
      {source?.schedule && input && <p className="muted one-line">Input: {excerpt(input)}</p>}
      <div className="row">
        <div className="grow">
          {source?.schedule && enabled ? (
            <NextTimes schedule={source.schedule} />
          ) : (
            <span className="muted">{enabled ? name : 'Off'}</span>
          )}
        </div>
        <IconButton icon={Pencil} label={`Change ${name}`} onClick={onChange} />
        <IconButton icon={Trash2} label={`Remove ${name}`} onClick={() => removeTrigger(trigger)} />
      </div>
      <TriggerProblems trigger={trigger} onChange={onChange} />
    </li>
  )
}

/** The triggers of the open workflow, in its settings. */
export function ScheduleSection(): ReactNode {
  const own = useEditor((editor) => editor.triggers)
  useLookingAgain()
  return (
    <section className="field section schedules" aria-label="Started by">
      <h3 className="field-label">Started by</h3>
      {own.length > 0 && (
        <ul className="stack">
          {own.map((trigger) => (
            <Entry key={trigger.name} trigger={trigger} onChange={() => changeOwnTrigger(trigger)} />
          ))}
        </ul>
      )}
      <div className="row">
        <Menu align="start" trigger={<Button icon={Plus}>Add a worker…</Button>}>
          {TRIGGER_KINDS.map((kind) => (
            <MenuItem
              key={kind}
              icon={TRIGGER_ICONS[triggerDefinitions[kind].icon]}
              onSelect={() => addOwnTrigger(kind)}
            >
              {triggerDefinitions[kind].label}
            </MenuItem>
          ))}
        </Menu>
        {own.length > 0 && (
          <Button look="quiet" onClick={() => showInStudio('triggers')}>
            Open Workers
          </Button>
        )}
      </div>
      {own.length > 0 && <p className="field-help">A worker runs the workflow as saved.</p>}
    </section>
  )
}
